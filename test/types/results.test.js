import { expect } from 'chai';
import { ERAS, LEGACY, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { project } from '../support/project.js';
import { validatorOf } from './cases.js';

const SOURCE = `import 'reflect-metadata';
import { McpIgnore, McpTool } from '@class2mcp/core';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';
import { Exclude, Expose, instanceToPlain, Transform, Type } from 'class-transformer';
import { MinLength } from 'class-validator';
import { EMPTY, Observable, of, throwError } from 'rxjs';
import * as v from 'valibot';
import { z } from 'zod';
export class Role { name = 'admin'; }
export class User {
  id = 1;
  @MinLength(5) @Expose({ name: 'user_name' }) name = 'ann';
  nick: string = null as never;
  @Exclude() password = 'secret';
  @McpIgnore() token = 'secret';
  @Expose({ groups: ['staff'] }) salary = 1;
  @Transform(({ value }) => '*' + value.slice(-2)) card = 'secret42';
  @Transform(({ value }) => value.name) role = new Role();
  @Expose() get greeting(): string { return 'Hi'; }
}
export class OwnJson extends User { toJSON() { return instanceToPlain(this); } }
@Exclude() export class Card { @Expose({ name: 'last' }) digits = '42'; pin = 'secret'; toJSON() { return instanceToPlain(this); } }
export class Post { @Type(() => User) authors: any = [{ id: 2, password: 'secret' }]; card: unknown = new Card(); }
export class Money { constructor(private cents: number) {} toJSON(): string { return this.cents + 'c'; } }
export class Faulty { get id(): number { throw new Error('secret'); } }
export interface Tree { name: string; children: Tree[] }
const cycle = (): Tree => { const tree: Tree = { name: 'a', children: [] }; tree.children.push(tree, tree); return tree; };
let subscribed = false;
export class R {
  @McpTool() natives() { return { at: new Date(0), n: 2n ** 64n, raw: Buffer.from([1]), link: new URL('https://example.com/?a|b'), map: new Map([['k', new Set([1])]]) }; }
  @McpTool() count(): number { return 0; }
  @McpTool() forest(): Tree[] { return [{ name: 'a', children: [{ name: 'b', children: [] }] }]; }
  @McpTool() absent(): Tree | undefined { return undefined; }
  @McpTool() holes(): (number | undefined)[] { return [undefined, 1]; }
  @McpTool() words(): string | undefined { return '{"a":1}'; }
  @McpTool() nothing(): void { return 'secret' as never; }
  @McpTool() user(): User { return new User(); }
  @McpTool() spread(): User { return { ...new User(), extra: 'secret' } as never; }
  @McpTool() untyped(): any { return { users: [new User()] }; }
  @McpTool() behindInterface(): { id: number; password?: string } { return new User(); }
  @McpTool() ownJson(): User { return new OwnJson(); }
  @McpTool() post(): Post { return new Post(); }
  @McpTool() omitted(): Omit<User, 'id'> { return new User(); }
  @McpTool() price(): { total: Money } { return { total: new Money(5) }; }
  @McpTool() widest(): { id: number } | { id: number; name: string } { return { id: 1, name: 'a', token: 'secret' } as never; }
  @McpTool() keys(): Record<string, number> { return JSON.parse('{"__proto__":1,"constructor":2}'); }
  @McpTool() lookalike(): { content: { type: string; text: string }[] } { return { content: [{ type: 'text', text: 'a' }] }; }
  @McpTool() whole(): CallToolResult { return { content: [{ type: 'text', text: 'no' }], isError: true }; }
  @McpTool() blocks(): ContentBlock[] { return [{ type: 'text', text: 'a' }, { type: 'resource_link', uri: 'a://b', name: 'b' }]; }
  @McpTool({ mimeType: 'audio/wav' }) sound(): Uint8Array { return new Uint8Array([0, 1, 2]).subarray(1); }
  @McpTool() file(): Buffer { return Buffer.from([1]); }
  @McpTool({ convert: (n: number) => ({ content: [{ type: 'text', text: 'n=' + n }] }) }) converted(): number { return 1; }
  @McpTool() async later(): Promise<Observable<number>> { return of(1, 2); }
  @McpTool() empty(): Observable<void> { return EMPTY; }
  @McpTool() failing(): Observable<number> { return throwError(() => new Error('secret')); }
  @McpTool() endless(): Observable<number> { return new Observable(() => { subscribed = true; return () => { subscribed = false; }; }); }
  @McpTool() subscribed(): string { return String(subscribed); }
  @McpTool({ output: z.array(z.object({ at: z.date() })) }) zodOutput(): unknown { return [{ at: new Date(0), token: 'secret' }]; }
  @McpTool({ output: v.object({ id: v.number() }) }) valibotOutput(): User { return new User(); }
  @McpTool({ output: { type: 'array', items: { anyOf: [{ type: 'number' }, { $ref: '#' }] } } }) ownOutput(): unknown { return [1, [2]]; }
  @McpTool({ output: z.object({ id: z.enum(['a']) }) }) badOutput(): unknown { return { id: 'secret' }; }
  @McpTool() badType(): { rows: { id: number }[] } { return { rows: [{ id: 'secret' as never }] }; }
  @McpTool() badNumber(): { mean: number } { return { mean: NaN }; }
  @McpTool() badDate(): Date { return new Date(NaN); }
  @McpTool() badCycle(): Tree { return cycle(); }
  @McpTool() badUntypedCycle(): unknown { return cycle(); }
  @McpTool() badGetter(): { id: number } { return new Faulty(); }
  @McpTool() badBlocks(): CallToolResult { return { content: 'secret' } as never; }
}`;

const USER = { id: 1, user_name: 'ann', card: '*42', role: 'admin', greeting: 'Hi' };
const EPOCH = '1970-01-01T00:00:00.000Z';

for (const era of ERAS) {
  describe(`results, ${era}`, () => {
    let server;
    before(async () => (server = await project({ 'src/r.ts': SOURCE }).serve({ era })));
    const wrapped = (value) => (era === LEGACY ? { result: value } : value);
    const call = async (name) => {
      const result = await server.call(`r_${name}`);
      expect(JSON.stringify(result)).not.to.include('secret');
      return result;
    };
    const data = async (name) => {
      const result = await call(name);
      expect(result.isError, text(result)).not.to.equal(true);
      expect(JSON.parse(text(result))).to.deep.equal(result.structuredContent);
      const { outputSchema } = server.tools[`r_${name}`];
      if (outputSchema) expect(validatorOf(outputSchema)(result.structuredContent)).to.equal(true);
      return result.structuredContent;
    };

    it('sends the types that have no JSON form', async () => {
      const link = 'https://example.com/?a|b';
      expect(await data('natives')).to.deep.equal({
        at: EPOCH,
        n: String(2n ** 64n),
        raw: 'AQ==',
        link,
        map: { k: [1] },
      });
    });
    it('wraps what is not always an object only for older clients', async () => {
      expect(await data('count')).to.deep.equal(wrapped(0));
      expect(await data('forest')).to.deep.equal(wrapped([{ name: 'a', children: [{ name: 'b', children: [] }] }]));
    });
    it('sends undefined as null under an output schema', async () => {
      expect(await data('absent')).to.deep.equal(wrapped(null));
      expect(await data('holes')).to.deep.equal(wrapped([null, 1]));
    });
    it('sends a string as text, and void as a confirmation', async () => {
      expect(await call('words')).to.deep.include({ content: [{ type: 'text', text: '{"a":1}' }] });
      expect(server.tools.r_words).not.to.have.property('outputSchema');
      expect([text(await call('nothing')), text(await call('empty'))]).to.deep.equal(['Done.', 'Done.']);
    });
    it("applies class-transformer's decorators, and drops a null that the type does not admit", async () => {
      expect(await data('user')).to.deep.equal(USER);
      expect(JSON.stringify(server.tools.r_user.outputSchema)).not.to.match(/password|token|salary|required|minLength/);
    });
    it('withholds excluded properties whatever the declared type is', async () => {
      expect(await data('spread')).to.include({ id: 1, card: '*42' });
      expect(await data('behind_interface')).to.deep.equal({ id: 1 });
      expect(await data('untyped')).to.deep.equal({ users: [{ ...USER, nick: null }] });
    });
    it('holds a plain object to the class that @Type names', async () => {
      expect(await data('post')).to.deep.equal({ authors: [{ id: 2 }], card: { last: '42' } });
    });
    it('treats the properties that a mapped type takes from a class as that class does', async () => {
      expect({ id: 1, ...(await data('omitted')) }).to.deep.equal(USER);
    });
    it('applies toJSON, and no transform twice', async () => {
      expect(await data('own_json')).to.deep.equal(USER);
      expect(await data('price')).to.deep.equal({ total: '5c' });
    });
    it('keeps all that the best member of a union declares', async () => {
      expect(await data('widest')).to.deep.equal({ id: 1, name: 'a' });
    });
    it('sends __proto__ and constructor as plain keys', async () => {
      expect(text(await call('keys'))).to.equal('{"__proto__":1,"constructor":2}');
    });
    it("passes the protocol's types through only where the return type names them", async () => {
      expect(await data('lookalike')).to.have.all.keys('content');
      expect(await call('whole')).to.deep.include({ content: [{ type: 'text', text: 'no' }], isError: true });
      expect((await call('blocks')).content.map(({ type }) => type)).to.deep.equal(['text', 'resource_link']);
      expect(text(await call('converted'))).to.equal('n=1');
    });
    it('sends bytes by their media type', async () => {
      expect((await call('sound')).content).to.deep.equal([{ type: 'audio', mimeType: 'audio/wav', data: 'AQI=' }]);
      expect((await call('file')).content[0].resource).to.include({
        mimeType: 'application/octet-stream',
        blob: 'AQ==',
      });
    });
    it("gives an Observable's last value or its error, and unsubscribes on a cancellation", async () => {
      expect(await data('later')).to.deep.equal(wrapped(2));
      expect((await call('failing')).isError).to.equal(true);
      const abort = new AbortController();
      const endless = server.call('r_endless', {}, { signal: abort.signal }).catch(() => {});
      await until(async () => text(await call('subscribed')) === 'true', 'the subscription');
      abort.abort();
      await endless;
      await until(async () => text(await call('subscribed')) === 'false', 'the end of the subscription');
    });
    it("holds a result to the tool's own output schema", async () => {
      expect(await data('zod_output')).to.deep.equal(wrapped([{ at: EPOCH }]));
      expect(await data('valibot_output')).to.deep.equal({ id: 1 });
      expect(await data('own_output')).to.deep.equal(wrapped([1, [2]]));
    });
    for (const [name, reason] of Object.entries({
      output: /output schema at id/,
      type: /result\.rows\[0\]\.id is a string, where its type says a number/,
      number: /result\.mean is NaN/,
      date: /not a valid date/,
      cycle: /circular/,
      untyped_cycle: /circular/,
      getter: /threw an error/,
      blocks: /not the MCP result/,
    })) {
      it(`says that the method did run after a bad ${name.replace('_', ' ')}`, async () => {
        const result = await call(`bad_${name}`);
        expect(result.isError).to.equal(true);
        expect(text(result))
          .to.match(/did run/)
          .and.match(reason);
      });
    }
  });
}

describe('results with textCopy off', () => {
  it('are sent once', async () => {
    const { call } = await project({ 'src/r.ts': SOURCE, 'class2mcp.config.json': { textCopy: false } }).serve();
    expect(await call('r_user')).to.deep.include({ content: [], structuredContent: USER });
    expect(text(await call('r_words'))).to.equal('{"a":1}');
  });
});
