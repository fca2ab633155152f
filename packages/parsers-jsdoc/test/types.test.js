import { expect } from 'chai';
import { byName, open, show } from './reading.js';

const DECLARATIONS = `
import { McpContext, McpContext as Renamed } from '@class2mcp/core';
import type * as v2 from '@modelcontextprotocol/server';
import type * as v1 from '@modelcontextprotocol/sdk/types.js';
import { PartialType, PickType } from '@nestjs/mapped-types';
import type { Request } from 'express';
import type { Readable } from 'node:stream';
import { BehaviorSubject, Observable, of } from 'rxjs';
import { z } from 'zod';
import type { Gone } from './gone.js';
import type * as other from './other.js';
enum Level { High = 9, Low = 1, Middle = 5 }
enum Status { Shipped = 'shipped', Open = 'open' }
enum Lone { Only = 4 }
const enum Side { Right = 'r', Left = 'l' }
enum Computed { A = 'a'.length }
type Size = 'small' | 'medium' | 'large';
const ROLES = ['viewer', 'editor', 'admin'] as const;
const COLOURS = { Red: 'red', Blue: 'blue' } as const;
interface Address { street: string; zip?: string }
interface Folder { name: string; children?: Folder[] }
interface Author { books: Book[] }
interface Book { author: Author }
interface Page<T> { items: T[]; next: string | null }
interface Nest<T> { next: Nest<T[]> }
interface Fork<T> { a: Fork<T[]>; b: Fork<{ t: T }>; c: Fork<[T, T]> }
interface Tags extends Array<string> {}
interface Orphan extends Gone { id: string }
interface Zebra { kind: 'z' }
interface Ant { kind: 'a' }
type Json = string | Json[] | { [key: string]: Json };
type DeepPartial<T> = { [K in keyof T]?: T[K] extends object ? DeepPartial<T[K]> : T[K] };
type Unwrap<T> = T extends (infer U)[] ? U : never;
const Zoo = z.object({ id: z.string(), diet: z.enum(['plants', 'meat', 'both']), legs: z.number().optional() });
class Money { private cents = 0; toJSON(): string { return ''; } }
class User {
  static count = 0; id = 1; name!: string; private hash = ''; protected salt = ''; #pin = 0;
  [Symbol.toStringTag] = 'User';
  constructor(public age: number, private db: object) {}
  get label(): string { return ''; }
  greet(): void {}
}
class Person { email!: string; group?: string }
class PersonPatch extends PartialType(Person) {}
class PersonKey extends PickType(Person, ['email'] as const) { extra!: number }
class Empty {}
class Registry extends Map<string, Date> {}
class Row { when!: Date; id!: string }
declare function result(): v2.CallToolResult;
`;

const NUMBER = String.raw`[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?`;

const PARAMETERS = {
  'string | null': 'string | null',
  'number | undefined': 'number | undefined',
  'boolean | null': 'boolean | null',
  true: 'enum(true)',
  unknown: 'any',
  object: '{[]: any}',
  '{}': '{[]: any}',
  Empty: 'Empty{}',
  "'z' | 'b' | 'm'": 'enum(z b m)',
  "'m' | 'z' | 'b'": 'enum(m z b)',
  "3 | -1 | 2 | 'auto' | boolean": 'enum(3 -1 2) | enum(auto) | boolean',
  'number | string': 'number | string',
  'Size | null': 'enum(small medium large) | null',
  'Size[]': 'array<enum(small medium large)>',
  "Exclude<Size, 'medium'>": 'enum(small large)',
  '(typeof ROLES)[number]': 'enum(viewer editor admin)',
  '(typeof COLOURS)[keyof typeof COLOURS]': 'enum(red blue)',
  'keyof Address': 'enum(street zip)',
  'keyof Row': 'enum(when id)',
  "'a' | (string & {})": 'string',
  'Zebra | Ant': '{kind: enum(z)} | {kind: enum(a)}',
  Level: 'enum(High=9 Low=1 Middle=5)',
  Status: 'enum(shipped open)',
  'Status.Open': 'enum(open)',
  Lone: 'enum(Only=4)',
  Side: 'enum(r l)',
  Computed: 'number',
  "string & { readonly __brand: 'Id' }": 'string',
  "Date & { readonly __brand: 'Day' }": 'date',
  '`INV-${number}`': `/^INV-${NUMBER}$/`,
  '`a.${string}`': String.raw`/^a\./`,
  'Uppercase<string>': '/^[^a-z]*$/',
  'readonly string[]': 'array<string>',
  Tags: 'array<string>',
  '[number, string?, ...boolean[]]': '[number, string?, ...boolean]',
  '[...string[], number]': '!a tuple with items after its rest element',
  'Set<Date>': 'set<date>',
  'ReadonlyMap<string, bigint>': 'map<bigint>',
  'Map<number, string>': '!a Map whose keys are not strings',
  Buffer: 'Buffer',
  Uint8Array: 'Uint8Array',
  URL: 'url',
  'Readonly<Date>': 'date',
  Registry: 'map<date>',
  'Readonly<Set<number>>': 'set<number>',
  URLSearchParams: '!a URLSearchParams',
  'Readonly<Map<string, number>>': 'map<number>',
  'other.Date': '{day: number}',
  'other.McpContext': 'McpContext{user: string}',
  'Record<string, number>': '{[]: number}',
  'Record<number, string>': `{[^${NUMBER}$]: string}`,
  'Record<string, never>': '{}',
  "Record<'a' | 'b', number>": '{a: number, b: number}',
  '{ [key: `x-${string}`]: string }': '{[^x-]: string}',
  '{ a: string; b?: never }': '{a: string}',
  'Partial<Address>': '{street?: string, zip?: string}',
  'Required<Address>': '{street: string, zip: string}',
  "Page<Pick<Address, 'zip'>>": '{items: array<{zip?: string}>, next: string | null}',
  'Address & { id: number }': '{street: string, zip?: string, id: number}',
  "Address['street']": 'string',
  'Unwrap<Date[]>': 'date',
  'DeepPartial<{ to: Address }>': '{to?: {street?: string, zip?: string}}',
  'z.infer<typeof Zoo>': '{id: string, diet: enum(plants meat both), legs?: number}',
  Folder: '{name: string, children?: array<^Folder>}',
  Author: '{books: array<{author: ^Author}>}',
  Json: 'string | array<^union> | {[]: ^union}',
  User: 'User{id?: number, name: string, age: number, label: string}',
  'Partial<User>': '{id?: number, name?: string, age?: number, label?: string}',
  PersonPatch: 'PersonPatch{email?: string, group?: string}',
  PersonKey: 'PersonKey{extra: number, email: string}',
  McpContext: 'context',
  Renamed: 'context',
  AbortSignal: 'signal',
  '() => void': '!a function',
  '{ run(): void }': '{run: !a function}',
  'typeof User': '!a class',
  symbol: '!a symbol',
  RegExp: '!a RegExp',
  'Promise<string>': '!a promise',
  Readable: '!a Readable, which is a stream',
  Request: '!a Request, which is a stream',
  Gone: '!the type Gone, which does not resolve',
  'Gone[]': 'array<!the type Gone, which does not resolve>',
  'Gone | string': '!the type Gone | string, which does not resolve',
  "Omit<Gone, 'id'>": '!the type Gone, which does not resolve',
  Orphan: '!the type Gone (the base of Orphan), which does not resolve',
};

const RESULTS = {
  '(): void {}': 'undefined',
  '(): never { throw 1; }': 'undefined',
  '(): Promise<string | undefined> { throw 1; }': 'string | undefined',
  '(): PromiseLike<number> | string { throw 1; }': 'number | string',
  "() { return Promise.resolve({ at: new Date(), tags: ['a'], none: [] }); }":
    '{at: date, tags: array<string>, none: array<any>}',
  '() { return of({ n: 1 }); }': '{n: number}',
  '(): Promise<Observable<Size>> { throw 1; }': 'enum(small medium large)',
  '(): BehaviorSubject<number> { throw 1; }': 'number',
  '(): Money { throw 1; }': 'Money{} as string',
  '<T extends Address>(): T { throw 1; }': '{street: string, zip?: string}',
  '<T>(): Promise<T[]> { throw 1; }': 'array<any>',
  '<K extends keyof Address>(): Pick<Address, K> { throw 1; }': '{street?: string, zip?: string}',
  '<K extends string>(): Record<K, number> { throw 1; }': '{[]: number}',
  '<T extends Address>(): Omit<T, "zip"> { throw 1; }': '{street: string}',
  '<T>(): Partial<T> { throw 1; }': '{[]: any}',
  '() { return result(); }': 'CallToolResult',
  '(): { content: { type: string; text: string }[] } { throw 1; }': '{content: array<{type: string, text: string}>}',
  ...Object.fromEntries(
    ['v1', 'v2'].flatMap((sdk) => [
      ...['CallToolResult', 'ContentBlock', 'ReadResourceResult', 'GetPromptResult', 'PromptMessage'].map((name) => [
        `(): Promise<${sdk}.${name}> { throw 1; }`,
        name,
      ]),
      [`(): (${sdk}.ImageContent | ${sdk}.EmbeddedResource)[] { throw 1; }`, 'array<ContentBlock>'],
    ]),
  ),
};

describe('reading types', () => {
  let methods;
  before(async () => {
    const members = [
      ...Object.keys(PARAMETERS).map((type, at) => `p${at}(value: ${type}): void {}`),
      ...Object.keys(RESULTS).map((rest, at) => `r${at}${rest}`),
      'endless(nest: Nest<string>, fork: Fork<string>): void {}',
      'spread(first: string, ...rest: Parameters<(id: number, deep?: boolean) => void>): void {}',
      'twice(a: Address, b: Address[], c?: Address): void {}',
      'user(whole: User, part: Pick<User, "id">): void {}',
    ];
    const { scan, source } = open({
      'src/other.ts': 'export interface Date { day: number }\nexport class McpContext { user!: string }',
      'src/cases.ts': `${DECLARATIONS}\nexport class Cases {\n${members.join('\n')}\n}`,
    });
    const all = byName(await scan()).Cases.methods();
    source.readSignatures(all);
    methods = byName(all);
  });
  const typesOf = (name) => methods[name].signature().parameters.map(({ type }) => type);

  Object.entries(PARAMETERS).forEach(([type, expected], at) => {
    it(`reads ${type}`, () => expect(show(typesOf(`p${at}`)[0])).to.equal(expected));
  });

  Object.entries(RESULTS).forEach(([rest, expected], at) => {
    it(`reads the result of ${rest}`, () => expect(show(methods[`r${at}`].signature().result)).to.equal(expected));
  });

  it('stops at a generic that expands without end', () => {
    const [nest, fork] = typesOf('endless');
    expect(show(nest)).to.include('!the type Nest, which expands without end');
    let at = fork;
    while (at.kind === 'object') at = at.properties[1].type;
    expect(at.what).to.include('Fork');
  });

  it('spells out a rest parameter whose tuple has names', () => {
    const shown = methods.spread
      .signature()
      .parameters.map(({ name, optional, type, rest }) => [name, optional, show(type), rest]);
    expect(shown).to.eql([
      ['first', false, 'string', undefined],
      ['id', false, 'number', undefined],
      ['deep', true, 'boolean', undefined],
    ]);
  });

  it('gives one object for one type', () => {
    const [a, b, c] = typesOf('twice');
    expect(b.items).to.equal(a);
    expect(c).to.equal(a);
  });

  it('applies an initialiser only where the class makes the object', () => {
    const [whole, part] = typesOf('user');
    expect(byName(whole.properties).id).to.include({ optional: true, default: 1 });
    expect(byName(whole.properties).label.getter).to.equal(true);
    expect(part.properties[0])
      .to.include({ optional: false, declaredIn: whole.class })
      .and.not.have.property('default');
  });
});

describe('reading types of a project without strict', () => {
  it('keeps null, and takes what is untyped for any', async () => {
    const { scan } = open(
      {
        'src/a.ts': `export class Row { note = null; }
export class A { run(nick: string | null, row: Row, free, other = null) { const list = []; list.push(1); return list; } }`,
      },
      { compilerOptions: { strict: undefined } },
    );
    const { parameters, result } = byName(await scan())
      .A.methods()[0]
      .signature();
    expect(parameters.map(({ type }) => show(type))).to.eql(['string | null', 'Row{note?: any}', 'any', 'any']);
    expect(show(result)).to.equal('array<number>');
  });
});

describe('reading a long ring of entities', () => {
  it('follows a recursive mapped type all the way round', async () => {
    const entities = Array.from({ length: 120 }, (_, at) => `class E${at} { id = 0; next!: E${(at + 1) % 120}[] }`);
    const { scan } = open({
      'src/a.ts': `${entities.join('\n')}
type Deep<T> = T extends (infer U)[] ? Deep<U>[] : T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;
export class A { run(patch: Deep<E0>): void {} }`,
    });
    const start = byName(await scan())
      .A.methods()[0]
      .signature().parameters[0].type;
    const seen = new Set();
    for (let at = start; !seen.has(at); at = at.properties[1].type.items) seen.add(at);
    expect(seen.size).to.equal(120);
  });
});
