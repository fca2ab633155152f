import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { text } from '../../support/clients.js';
import { project } from '../../support/project.js';
import { argumentCases } from '../cases.js';

const under = fileURLToPath(new URL('.', import.meta.url));

const DECLARATIONS = `import { createZodDto } from 'nestjs-zod';
import { z } from 'zod';
import * as runtime from '@prisma/client/runtime/library';
// As the client that "prisma generate" writes has them.
namespace Prisma {
  export type InputJsonValue = runtime.InputJsonValue;
  export type JsonValue = runtime.JsonValue;
}
export class Order extends createZodDto(z.object({
  sku: z.string().min(3).describe('On the label.'),
  count: z.number().int().default(1),
  sizes: z.string().transform((list) => list.split(',')).optional(),
})) {}
export class Range extends createZodDto(
  z.object({ from: z.number(), to: z.number() }).refine(async ({ from, to }) => from <= to, { path: ['to'], message: 'is too low' }),
) {
  width() { return this.to - this.from; }
}
export class Code extends createZodDto(z.object({ code: z.string().regex(/^ab$/i) })) {}
export class Codes extends createZodDto(z.array(z.string().min(2).toUpperCase()).min(1)) {}
export class Names extends Array<string> { static schema = 'public'; }
export interface Basket { orders: Order[]; byName?: Record<string, Range> }`;

argumentCases(
  'types of other libraries',
  DECLARATIONS,
  {
    "publishes the input side of a zod DTO, and gives the method its schema's output": {
      parameters: 'order: Order',
      publishes: { sku: { type: 'string', minLength: 3, description: 'On the label.' }, sizes: { type: 'string' } },
      takes: [[{ sku: 'mug', sizes: 's,m' }, '{count:1,sizes:["s","m"],sku:"mug"}']],
      mends: [[{ sku: 'mug', count: '2' }, '{count:2,sku:"mug"}']],
      refuses: [
        [{ sku: 'x' }, /- sku: /],
        [{ sku: 'mug', colour: 'red' }, /colour: is not a known/],
      ],
    },
    "runs a zod DTO's refinements at any depth, and keeps the methods of its class": {
      parameters: 'basket: Basket',
      takes: [
        [
          { orders: [{ sku: 'mug' }], byName: { a: { from: 1, to: 2 } } },
          '{byName:{a:Range{from:1,to:2}},orders:[{count:1,sku:"mug"}]}',
        ],
      ],
      stops: [[{ orders: [], byName: { a: { from: 2, to: 1 } } }, /- byName\.a\.to: is too low$/]],
    },
    'holds a zod DTO of a list to its schema, and no other subclass of Array': {
      parameters: 'codes: Codes, names?: Names',
      publishes: {
        codes: { type: 'array', items: { type: 'string', minLength: 2 }, minItems: 1 },
        names: { type: 'array', items: { type: 'string' } },
      },
      takes: [[{ codes: ['ab'], names: ['a'] }, '["AB"],["a"]']],
      refuses: [[{ codes: ['a'] }, /codes\[0\]: /]],
    },
    "leaves a zod pattern's flags to zod": {
      parameters: 'value: Code',
      mends: [[{ code: 'AB' }, '{code:"AB"}']],
      refuses: [[{ code: 'x' }, /code: /]],
    },
    "takes any JSON for Prisma's JSON types": {
      parameters: 'data: Prisma.InputJsonValue, old?: Prisma.JsonValue',
      takes: [
        [{ data: [1, [null, { a: ['b'] }]] }, '[1,[null,{a:["b"]}]]'],
        [{ data: { a: null, b: { c: true } }, old: [[]] }, '{a:null,b:{c:true}},[[]]'],
        [{ data: '[1]' }, '"[1]"'],
      ],
      refuses: [[{ data: null }, /data: /]],
    },
  },
  { under },
);

describe("a library's value class", () => {
  const HEAD = `import { McpTool } from '@class2mcp/core';
import { ObjectId } from 'bson';
import { Decimal } from 'decimal.js';
import * as runtime from '@prisma/client/runtime/library';\n`;
  const ID = '0123456789abcdef01234567';

  it('is sent as what its toJSON gives', async () => {
    const source = `${HEAD}export class Shop {
  @McpTool({ name: 'row' }) row(): { id: ObjectId; price: Decimal; tax: runtime.Decimal } {
    return { id: new ObjectId('${ID}'), price: new Decimal('1.10'), tax: new runtime.Decimal('0.2') };
  }
  @McpTool({ name: 'loose' }) loose(): unknown { return this.row(); }
}`;
    const { call, tools } = await project({ 'src/shop.ts': source }, { under }).serve();
    for (const schema of Object.values(tools.row.outputSchema.properties)) expect(schema).to.eql({ type: 'string' });
    for (const name of ['row', 'loose']) {
      expect(JSON.parse(text(await call(name)))).to.eql({ id: ID, price: '1.1', tax: '0.2' });
    }
  });

  it('stops the start as an argument of a direct call, since nothing says how to make one', () => {
    const source = `${HEAD}export class Shop {
  @McpTool() find(id: ObjectId): string { return id.toHexString(); }
  @McpTool() pay(order: { price: Decimal }): string { return order.price.toFixed(); }
}`;
    return project({ 'src/shop.ts': source }, { under }).fails(['list', 'src'], /"id".*ObjectId/, /price.*Decimal/);
  });
});
