import { expect } from 'chai';
import { text } from '../support/clients.js';
import { project } from '../support/project.js';
import { expectPortable, validatorOf } from './cases.js';

const range = (length) => Array.from({ length }, (_, index) => index);

/** Entities in a ring, each of which also refers to a far one. */
const ring = (prefix, size) =>
  range(size).map(
    (at) =>
      `export class ${prefix}${at} { id!: number; next?: ${prefix}${(at + 1) % size}; far?: ${prefix}${(at * 7 + 3) % size}[]; }`,
  );

/** Written out in full, the first of these would hold 2^depth copies of the last. */
const ladder = (depth) => [
  ...range(depth).map((at) => `export interface Step${at} { left?: Step${at + 1}; right?: Step${at + 1} }`),
  `export interface Step${depth} { at: Date }`,
];

const SOURCE = `import { McpResource, McpTool } from '@class2mcp/core';
import type { Item as Other } from './other.js';
${[...ring('Small', 20), ...ring('Large', 200), ...ladder(40)].join('\n')}
export interface Item { name: string; parts?: Item[] }
export type Chain = { next?: Chain; a: string } | { next?: Chain; b: number };
export class G {
  @McpTool({ name: 'small' }) small(entity: Small0): Small0 { return entity; }
  @McpTool({ name: 'large' }) large(entity: Large0): Large0 { return entity; }
  @McpTool({ name: 'ladder' }) ladder(top: Step0): string { return 'ok'; }
  @McpTool({ name: 'shared' }) shared(from: Step38, to: Step38): void {}
  @McpTool({ name: 'twins' }) twins(one: Item, other: Other): void {}
  @McpTool({ name: 'chain' }) chain(chain: Chain): string { return 'ok'; }
  @McpResource({ uri: 'g://chain' }) sent(): Chain { let chain: Chain = { b: 1 }; for (let n = 0; n < 50; n++) chain = { next: chain, a: 0, b: 1 } as never; return chain; }
}`;

describe('graphs of types', () => {
  let server, tools;
  before(async () => {
    const other = 'export interface Item { size: number; parts?: Item[] }';
    server = await project({ 'src/g.ts': SOURCE, 'src/other.ts': other }).serve();
    ({ tools } = server);
  });
  const sizeOf = (name) => JSON.stringify(tools[name].inputSchema).length;

  it('grows the schema of mutually referring entities in step with their number', () => {
    expectPortable(tools.large.inputSchema);
    expect(Object.keys(tools.large.inputSchema.$defs)).to.have.length(200);
    expect(sizeOf('large') / sizeOf('small')).to.be.within(8, 12);
  });
  it('takes and returns a value of such a graph', async () => {
    const entity = { id: 1, next: { id: 2, far: [{ id: 3 }] } };
    expect((await server.call('large', entity)).structuredContent).to.deep.equal(entity);
  });
  it('refers to shared types only where repeating them would multiply the schema', () => {
    expect(sizeOf('ladder')).to.be.below(10_000);
    expect(JSON.stringify(tools.shared.inputSchema)).not.to.include('$ref');
  });
  it('keeps two recursive types with one name apart', () => {
    const allows = validatorOf(tools.twins.inputSchema);
    const one = { name: 'a', parts: [{ name: 'b' }] };
    expect(allows({ one, other: { size: 1, parts: [{ size: 2 }] } })).to.equal(true);
    expect(allows({ one, other: { size: 1, parts: [{ name: 'b' }] } })).to.equal(false);
  });
  it('repairs and refuses a deep value of a union whose members look alike', async () => {
    const chain = (last) => ({ chain: range(50).reduce((next) => ({ next, b: 1 }), last) });
    expect(text(await server.call('chain', chain({ b: '1' })))).to.equal('ok');
    expect(text(await server.call('chain', chain({ b: 'x' })))).to.match(/(\.next){50}\.b: must be a number, not "x"$/);
  });
  it('sends a deep value of such a union', async () => {
    const { contents } = await server.client.readResource({ uri: 'g://chain' });
    expect(JSON.parse(contents[0].text)).to.deep.equal(range(50).reduce((next) => ({ next, b: 1 }), { b: 1 }));
  });
});
