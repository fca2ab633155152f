import { expect } from 'chai';
import { text } from '../support/clients.js';
import { project } from '../support/project.js';
import { argumentCases } from './cases.js';

const DECLARATIONS = String.raw`import { Transform, Type } from 'class-transformer';
import * as v from 'class-validator';
type Outline = (string | Outline)[];
interface Rows extends ReadonlyArray<number | Rows> {}
export class Due {
  @v.IsDateString({ strict: true }) @v.MinDate(new Date(0)) due!: Date;
  @v.IsOptional() @v.Matches(/^2031/, { each: true }) others?: Date[];
  @v.IsOptional() @v.IsNumberString() count?: bigint;
  @v.IsOptional() @v.IsUrl({ protocols: ['https'] }) link?: URL;
}
export class Tier { @v.IsIn(['gold', null]) tier!: string | null; }
export class Note { @v.Matches(/^[\u0020-\uFFFF]+$/) note!: string; }
export class Demanding { @v.IsString() note?: string; @v.IsString() filled?: string = 'x'; }
/**
 * How many.
 * @minimum 1
 * @maximum 9
 */
type Quantity = number;
type Amount = Quantity;
interface Stock { /** @maximum 5 */ few: Quantity; all?: Amount[] }`;

const DAY = '2031-04-05T00:00:00.000Z';

argumentCases('direct calls', DECLARATIONS, {
  'take an array type that holds itself': {
    parameters: 'lines: Outline, rows?: Rows',
    takes: [[{ lines: ['a', ['b', []]], rows: [[1], 2] }, '["a",["b",[]]],[[1],2]']],
    refuses: [[{ lines: [['a', 1]] }, /lines\[0\]\[1\]: must be .*an array.*, not 1$/]],
  },
  "hold a value's text to the rules about text, and what is made of it to the others": {
    parameters: 'value: Due',
    takes: [
      [
        { due: DAY, others: [DAY], count: '12', link: 'https://example.com/' },
        `Due{count:12n,due:Date(${DAY}),link:URL(https://example.com/),others:[Date(${DAY})]}`,
      ],
    ],
    stops: [
      [{ due: '1960-01-01T00:00:00Z' }, /due: minimal allowed date/],
      [{ due: DAY, link: 'ftp://example.com/' }, /link: must be a/],
    ],
  },
  'keep a lone file under the name of its parameter': {
    parameters: 'file: File',
    takes: [[{ file: { name: 'a.txt', text: 'a' } }, 'File(a.txt,1)']],
  },
  'take the null that @IsIn lists': {
    parameters: 'value: Tier',
    takes: [[{ tier: null }, 'Tier{tier:null}']],
    refuses: [[{ tier: 'tin' }, /tier: must be "gold" or null/]],
  },
  'take an emoji that a pattern without the u flag matches': {
    parameters: 'value: Note',
    mends: [[{ note: 'hi 😀' }, 'Note{note:"hi 😀"}']],
    refuses: [[{ note: '\n' }, /note: must match/]],
  },
  'require a property with ? whose validator demands it': {
    parameters: 'value: Demanding',
    takes: [[{ note: '' }, 'Demanding{filled:"x",note:""}']],
    refuses: [[{}, /note: must be a string/]],
  },
  "read the tags of a type alias, under a value's own": {
    parameters: 'count: Quantity, stock?: Stock',
    publishes: { count: { type: 'number', description: 'How many.', minimum: 1, maximum: 9 } },
    takes: [[{ count: 9, stock: { few: 5, all: [9] } }, '9,{all:[9],few:5}']],
    refuses: [[{ count: 0, stock: { few: 6, all: [10] } }, /count: [^]*stock\.few: must be <= 5\n- stock\.all\[0\]: /]],
  },
  'refuse a whole number that may have lost digits, but no round or fractional one': {
    parameters: 'id: number, more?: unknown',
    takes: [Number.MAX_SAFE_INTEGER, 1e18, 1.2345678901234567e30].map((id) => [{ id }, String(id)]),
    stops: [
      [{ id: 2 ** 53 }, /id: is a whole number beyond 9007199254740991/],
      [{ id: 1, more: { ids: [-(2 ** 60)] } }, /more\.ids\[0\]: is a whole number/],
    ],
  },
  'share a string among the holes of a template type as the compiler does': {
    parameters: 'path: `${string}/${string}/${string}.json`, pair?: `${string}--${string}!`',
    takes: [[{ path: 'a/b/c/d.json', pair: 'a-b---c!' }, '"a/b/c/d.json","a-b---c!"']],
    refuses: [[{ path: 'a/b.json', pair: 'a-b!' }, /path: [^]*pair: /]],
  },
});

describe('options about arguments', () => {
  const SOURCE = `import 'reflect-metadata';
import { McpArg, McpTool } from '@class2mcp/core';
import { IsString } from 'class-validator';
import { z } from 'zod';
export interface User { email: string; tags?: { name: string }[] }
export class Memo { @IsString() note?: string; }
export class Desk {
  @McpTool() invite(user: User, loud?: boolean): string { return JSON.stringify(user); }
  @McpTool() save(user: User): string { return JSON.stringify(user); }
  @McpTool() plain(user: User, _?: 0): string { return user.email; }
  @McpTool() file(memo: Memo): string { return 'filed'; }
  @McpTool({ input: z.strictObject({ id: z.number() }) }) own(input: { id: number }): string { return JSON.stringify(input); }
  @McpTool() greet(word: string, @McpArg({ supply: async () => 'ann' }) me: string): string { return word + ' ' + me; }
  @McpTool() whose(@McpArg({ supply: ({ auth }) => auth?.clientId }) me: string): string { return 'ran'; }
}`;
  const config = (tools) => ({ 'class2mcp.config.json': { naming: 'method', unknownArguments: 'ignore', tools } });
  let [desk, server] = [];
  before(async () => {
    const tools = {
      'Desk.invite': {
        args: { 'user.email': { name: 'to', schema: { minLength: 3 } }, 'user.tags[].name': 'One word.' },
      },
      'Desk.s*': { args: { email: 'Where to write.', 'nothing.here': 'Matches no method of the glob.' } },
    };
    desk = project({ 'src/desk.ts': SOURCE, ...config(tools) });
    server = await desk.serve();
  });
  const said = async (name, args) => text(await server.call(name, args));

  it('follow a path in args to a property, for that tool alone', async () => {
    const { invite, save, plain } = server.tools;
    const { to, tags } = invite.inputSchema.properties.user.properties;
    expect(to).to.eql({ type: 'string', minLength: 3 });
    expect(tags.items.properties.name.description).to.equal('One word.');
    expect(save.inputSchema.properties.email.description).to.equal('Where to write.');
    expect(plain.inputSchema.properties.user.properties.email).to.eql({ type: 'string' });
    expect(await said('invite', { user: { to: 'a@b' } })).to.equal('{"email":"a@b"}');
    expect(await said('invite', { user: { to: 'a' } })).to.match(/user\.to: /);
  });

  it('drop an unknown argument when told to, but no unknown key below one', async () => {
    expect(await said('save', { email: 'a', trace: 1 })).to.equal('{"email":"a"}');
    expect(await said('own', { id: 1, trace: 1 })).to.equal('{"id":1}');
    expect(await said('plain', { user: { email: 'a', trace: 1 } })).to.match(/user\.trace: is not a known key/);
  });

  it('fill a supplied parameter from the caller alone', async () => {
    expect(server.tools.greet.inputSchema.properties).to.have.all.keys('word');
    expect(await said('greet', { word: 'hello', me: 'eve' })).to.equal('hello ann');
    expect(await said('whose', { me: 'eve' })).to.match(/"me" comes from who is calling/);
  });

  it('explain a requirement as it is listed', async () => {
    expect(server.tools.file.inputSchema.required).to.eql(['note']);
    expect(await desk.succeed(desk.cli('explain', 'src', '--tool', 'file'))).to.match(
      /required +class-validator +true/,
    );
  });

  it('stop the start on a path that leads nowhere', () => {
    desk.write(config({ 'Desk.invite': { args: { 'user.mail': 'Where to write.' } } }));
    return desk.fails(['list', 'src'], /"user\.mail", which is not a parameter.*\[unknown-parameter\]/);
  });
});
