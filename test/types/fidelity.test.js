import { expect } from 'chai';
import { LEGACY, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { argumentCases, validatorOf } from './cases.js';

const SOURCE = `import 'reflect-metadata';
import { McpTool, ToolError } from '@class2mcp/core';
import { Expose, instanceToPlain, Transform, Type } from 'class-transformer';
export class Account {
  id = 1;
  #key = 'secret';
  @Transform(({ value }) => value.trim()) get apiKey(): string { return this.#key; }
  get pin(): string { return this.#key; }
  set pin(pin: string) { this.#key = pin; }
  get onDone(): () => void { return () => {}; }
  @Expose() get label(): string { return 'one'; }
}
class Local { id = 1; get apiKey(): string { return 'secret'; } }
export class OwnJson { get total(): number { return 2; } get apiKey(): string { return 'secret'; } toJSON(): any { return { total: this.total }; } }
export abstract class Named { abstract get name(): string; }
export class Ann extends Named { name = 'ann'; }
export class Failure extends Error { code = 7; }
export class Row {
  @Type(() => Number) price: number = '1.50' as never;
  @Type(() => Boolean) flags: boolean[] = [0, 1] as never;
  @Type(() => String) id: string = { toString: () => 'a1' } as never;
  @Type(() => Number) empty: number | null = null;
}
export class Broken { @Expose() get id(): number { throw new Error('no session'); } }
const refuse = (error: Error) => () => { throw error; };
export class R {
  constructor(private word?: string) {}
  @McpTool() account(): Account { return new Account(); }
  @McpTool() expected(): unknown { return [new Account(), new Row()].map((each) => instanceToPlain(each)); }
  @McpTool() omitted(): Omit<Account, 'id' | 'onDone'> { return new Account(); }
  @McpTool() picked(): Pick<Account, 'pin'> { return { pin: 'given' }; }
  @McpTool() local(): Local { return new Local(); }
  @McpTool() declared(): { total: number } { return new (class { get total() { return 3; } })(); }
  @McpTool() ownJson(): OwnJson { return new OwnJson(); }
  @McpTool() named(): Named { return new Ann(); }
  @McpTool() errors(): { own: Failure; any: Error } { return { own: new Failure('secret'), any: new Error('no') }; }
  @McpTool() row(): Row { return new Row(); }
  @McpTool() untypedRow(): unknown { return new Row(); }
  @McpTool() list(): object { return [new Account()]; }
  @McpTool() one(): object { return { a: 1 }; }
  @McpTool() inner(): { data: object; pair: [object] } { return { data: new Set([1]), pair: [[2]] }; }
  @McpTool() broken(): Broken { return new Broken(); }
  @McpTool({ convert: refuse(new Error('no template')) }) badConvert(): void {}
  @McpTool({ convert: refuse(new ToolError('Nothing to show.')) }) toldConvert(): void {}
}
abstract class Tunable { constructor(protected options?: { word: string }, protected retries = 3) {} }
export class Heir extends Tunable { @McpTool() run(): string { return String(this.retries); } }`;

describe('results, held against what the application sends today', () => {
  let server;
  before(async () => (server = await project({ 'src/r.ts': SOURCE }).serve({ era: LEGACY })));
  const data = async (name) => {
    const result = await server.call(`r_${name}`);
    expect(result.isError, text(result)).not.to.equal(true);
    const { outputSchema } = server.tools[`r_${name}`];
    if (outputSchema) expect(validatorOf(outputSchema)(result.structuredContent)).to.equal(true);
    return result.structuredContent;
  };
  const published = (name) => Object.keys(server.tools[`r_${name}`].outputSchema.properties);

  it("sends and publishes a class's getter only under @Expose", async () => {
    expect(await data('account')).to.deep.equal((await data('expected')).result[0]);
    expect(published('account')).to.deep.equal(['id', 'label']);
    expect(await data('omitted')).to.deep.equal({ label: 'one' });
    expect([await data('local'), published('local')]).to.deep.equal([{ id: 1 }, ['id']]);
  });
  it('sends what toJSON, an interface or a plain property makes of a getter', async () => {
    expect(await data('own_json')).to.deep.equal({ total: 2 });
    expect(await data('declared')).to.deep.equal({ total: 3 });
    expect(await data('picked')).to.deep.equal({ pin: 'given' });
    expect(await data('named')).to.deep.equal({ name: 'ann' });
  });
  it("never sends an error's stack", async () => {
    expect(await data('errors')).to.deep.equal({ own: { code: 7 }, any: { name: 'Error', message: 'no' } });
  });
  it('makes the scalar that @Type names, as instanceToPlain does', async () => {
    const [, row] = (await data('expected')).result;
    expect(row).to.deep.equal({ price: 1.5, flags: [false, true], id: 'a1', empty: null });
    expect([await data('row'), await data('untyped_row')]).to.deep.equal([row, row]);
  });
  it('sends an array where the type is object', async () => {
    expect(await data('list')).to.deep.equal({ result: [{ id: 1, label: 'one' }] });
    expect(await data('one')).to.deep.equal({ a: 1 });
    expect(await data('inner')).to.deep.equal({ data: [1], pair: [[2]] });
  });
  it('logs what a getter or convert threw, under a reference, and says that the method did run', async () => {
    for (const [name, thrown] of Object.entries({ broken: 'no session', bad_convert: 'no template' })) {
      const message = text(await server.call(`r_${name}`));
      expect(message)
        .to.match(/did run/)
        .and.not.include(thrown);
      const [, reference] = /log is (\w+)/.exec(message);
      await until(() => new RegExp(`${reference}.*${thrown}`).test(server.stderr()), 'the line in the log');
    }
    expect(text(await server.call('r_told_convert'))).to.equal('Nothing to show.');
  });
  it('makes a class whose constructor needs none of its parameters', async () => {
    expect(text(await server.call('heir_run'))).to.equal('3');
  });
});

argumentCases(
  'arguments, held against what class-validator takes today',
  `import { Expose, Transform } from 'class-transformer';
import * as v from 'class-validator';
export class Contact {
  @v.IsOptional() @v.IsEmail() email?: string;
  @v.IsOptional() @v.IsEmail({}, { each: true }) copies?: string[];
  @v.IsOptional() @v.IsUrl() site?: string;
  @v.IsOptional() @v.IsUrl({ require_protocol: true }) link?: string;
  @v.IsOptional() @v.MaxLength(2) mood?: string;
}
export interface Tagged {
  /** @format email */
  email: string;
}
export class Needy {
  @v.IsString() needed?: string;
  @v.Length(1, 2) @Expose({ name: 'short_name' }) short?: string;
  @v.IsDate() made?: Date = new Date(0);
  @v.NotEquals('root') user?: string;
  @v.IsInt() @Expose() @Transform(({ value }) => value ?? 1) page?: number;
}`,
  {
    'takes all the text that the rules do': {
      parameters: 'contact: Contact',
      publishes: { email: { type: 'string', format: 'email' } },
      takes: [[{ site: 'example.com' }, 'Contact{site:"example.com"}']],
      mends: [
        { email: 'josé@exämple.com' },
        { email: '"a b"@example.com' },
        { copies: ['ann@example.com', '安@example.com'] },
        { link: 'https://example.com/café?a|b' },
        { mood: '❤️❤️' },
      ].map((args) => [args, `Contact{${Object.keys(args)[0]}:${JSON.stringify(Object.values(args)[0])}}`]),
      refuses: [
        [{ email: 'a b@example.com' }, /email: must match format "email"$/],
        [{ link: 'example.com' }, /link: must match format "uri"$/],
        [{ mood: 'abc' }, /mood: must not have more than 2 characters$/],
      ],
    },
    'holds a format from elsewhere to the letter': {
      parameters: 'tagged: Tagged',
      refuses: [[{ email: 'josé@example.com' }, /email: must match format/]],
    },
    'publishes as required an optional property whose absence the rules refuse': {
      parameters: 'needy: Needy',
      takes: [
        [{ needed: '', short_name: 'a' }, 'Needy{made:Date(1970-01-01T00:00:00.000Z),needed:"",page:1,short:"a"}'],
      ],
      refuses: [
        [{ short_name: 'a' }, /needed: must be a string/],
        [{ needed: '' }, /short_name: /],
      ],
    },
    'does so at any depth': {
      parameters: 'all: Needy[]',
      refuses: [[{ all: [{ short_name: 'a' }] }, /all\[0\]\.needed: /]],
    },
    'does not where the whole object may be left out': { parameters: 'needy?: Needy', takes: [[{}, '']] },
    'does not where no instance is made': { parameters: 'patch: Partial<Needy>', takes: [[{}, '{}']] },
  },
);

argumentCases(
  'transforms that were written for a query string',
  `import { Transform } from 'class-transformer';
export class Query {
  @Transform(({ value }) => value === 'true') on?: boolean;
  @Transform(({ obj, key }) => obj[key] === 'true') raw?: boolean;
  @Transform(({ value }) => !value) off?: boolean;
  @Transform(({ value }) => value.split(',').map(Number)) ids?: number[];
  @Transform(({ value }) => value.split(',')) tags?: string[];
  @Transform(({ value }) => JSON.parse(value)) where?: { id: number };
}`,
  {
    'give the method what the model sent': {
      parameters: 'query: Query',
      takes: [
        [{ on: true, raw: true, off: true }, 'Query{off:false,on:true,raw:true}'],
        [{ on: false, raw: false, off: false }, 'Query{off:true,on:false,raw:false}'],
        [{ ids: [1, 2], tags: ['a'], where: { id: 1 } }, 'Query{ids:[1,2],tags:["a"],where:{id:1}}'],
        [{ ids: [] }, 'Query{ids:[]}'],
      ],
      mends: [[{ on: 'true' }, 'Query{on:true}']],
      stops: [[{ tags: ['a,b'] }, /internal error/]],
    },
  },
);

argumentCases(
  'a zod schema as input',
  `import { z } from 'zod';
let asked = 0;
const counted = z.string().refine(async (name) => { asked++; if (name === 'down') throw new Error('no database'); return true; });`,
  {
    'takes the text that it publishes for a date or a bigint': {
      tool: 'input: z.object({ at: z.array(z.date().nullable()), n: z.bigint().optional() })',
      parameters: 'input: unknown',
      takes: [[{ at: ['1970-01-01T00:00:00Z', null], n: '12' }, '{at:[Date(1970-01-01T00:00:00.000Z),null],n:12n}']],
      refuses: [[{ at: ['soon'] }, /at\[0\]: /]],
    },
    'runs an asynchronous rule once, and outlives one that rejects': {
      tool: 'input: z.object({ name: counted }).transform(() => asked)',
      parameters: 'input: unknown',
      takes: [[{ name: 'a' }, '1']],
      stops: [[{ name: 'down' }, /internal error/]],
    },
  },
);
