import { argumentCases } from './cases.js';

const EPOCH = '1970-01-01T00:00:00Z';
const AT_EPOCH = 'Date(1970-01-01T00:00:00.000Z)';

argumentCases(
  'argument types',
  `import { z } from 'zod';
export enum Level { Low, High }
export const enum Side { Buy = 'buy', Sell = 'sell' }
export interface Address { street: string; zip?: string }
export interface Page<T> { items: T[]; next: string | null }
export interface Team { name: string; lead?: Member }
export interface Member { since: Date; teams: Team[] }
export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type Payment = { via: 'card'; last4: string } | { via: 'bank'; iban: string; since: Date };
export type Unwrap<T> = T extends Promise<infer U> ? U : T;
export const Pet = z.object({ id: z.string(), legs: z.number().optional() });
export class Money { readonly currency: string; constructor(readonly cents: number, currency: string) { this.currency = currency.toUpperCase(); } }
export class Cat { kind: 'cat' = 'cat'; lives = 9; }
export class Dog { kind!: 'dog'; born!: Date; }
export class Account { @McpArg({ name: 'user_name' }) name!: string; @McpIgnore() admin = false; get label(): string { return this.name; } }
export class Bag { [key: string]: unknown; id!: string; size(): number { return 0; } }
export interface Bounded {
  /**
   * @minimum 0
   * @multipleOf 0.01
   */
  price: number | null;
  /** @uniqueItems */
  tags?: { id: number }[];
}`,
  {
    'takes no argument that the method does not have': {
      parameters: '',
      takes: [[{}, '']],
      refuses: [[{ extra: 1 }, /extra: is not a known argument/]],
    },
    'names every bad path and what it should be': {
      parameters: 'id: string, count: number, to: Address[]',
      refuses: [
        [
          { count: 'many', to: [{ street: 'a' }, { street: 1, town: 'b' }] },
          /id: is required, and must be a string\n- count: must be a number, not "many"\n- to\[1\]\.street: must be a string, not 1\n- to\[1\]\.town: is not a known key; use street or zip$/,
        ],
      ],
    },
    'cuts a very long list of faults short': {
      parameters: 'ids: number[]',
      refuses: [[{ ids: Array(5000).fill('x') }, /ids\[49\].*\n- …and more\.$/]],
    },
    'does not pass an omitted trailing argument': {
      parameters: 'a?: number, b = 2, c?: number',
      takes: [
        [{}, ''],
        [{ b: 1 }, 'undefined,1'],
      ],
      mends: [[{ a: 1, c: null }, '1']],
    },
    'keeps null where the type has it': {
      parameters: 'a: string | null, b?: number | null',
      takes: [[{ a: null, b: null }, 'null,null']],
      refuses: [[{}, /a: is required, and must be .*null/]],
    },
    'spreads a rest parameter': {
      parameters: 'first: string, ...dates: Date[]',
      takes: [[{ first: 'a', dates: [EPOCH, EPOCH] }, `"a",${AT_EPOCH},${AT_EPOCH}`]],
    },
    'flattens a destructured parameter beside others': {
      parameters: 'id: string, { street, zip }: Address',
      takes: [[{ id: 'a', street: 'Main' }, '"a",{street:"Main"}']],
    },
    'leaves out an optional object when none of it is given': {
      parameters: 'filter?: Partial<Address>',
      takes: [
        [{}, ''],
        [{ zip: '1' }, '{zip:"1"}'],
      ],
    },
    'names the members of an enum': {
      parameters: 'level: Level, side: Side',
      publishes: {
        level: { type: 'integer', enum: [0, 1], description: '0 = Low, 1 = High' },
        side: { type: 'string', enum: ['buy', 'sell'] },
      },
      mends: [[{ level: '1', side: 'buy' }, '1,"buy"']],
      refuses: [[{ level: 'High', side: 'Buy' }, /0 \(Low\) or 1 \(High\).*\n.*"buy" or "sell"/]],
    },
    'checks each place of a tuple': {
      parameters: 'a: [Date, number?], b: [string, ...bigint[]]',
      takes: [[{ a: [EPOCH], b: ['x', '1', '2'] }, `[${AT_EPOCH}],["x",1n,2n]`]],
      refuses: [
        [{ a: [EPOCH, 1, 2], b: ['x'] }, /a: must be an array of 1 to 2 items, not one of 3/],
        [{ a: [EPOCH], b: ['x', 'y'] }, /b\[1\]/],
      ],
    },
    'resolves generic, mapped, conditional, indexed and inferred types': {
      parameters: `a: Page<Pick<Address, 'zip'>>, b: Unwrap<Promise<Address['street']>>, c: z.infer<typeof Pet> & { tame: boolean }`,
      takes: [
        [
          { a: { items: [{ zip: '1' }], next: null }, b: 'x', c: { id: 'p', tame: true } },
          '{items:[{zip:"1"}],next:null},"x",{id:"p",tame:true}',
        ],
      ],
      refuses: [
        [
          { a: { items: [{ street: '' }], next: null }, b: 1, c: { id: 'p' } },
          /a\.items\[0\]\.street[^]*b: [^]*c\.tame/,
        ],
      ],
    },
    'checks template literals, and the keys of a record': {
      parameters: "code: `INV-${number}`, counts: Record<'a' | 'b', number>, headers: { [key: `x-${string}`]: string }",
      takes: [[{ code: 'INV-1', counts: { a: 1, b: 2 }, headers: { 'x-a': 'b' } }, '"INV-1",{a:1,b:2},{x-a:"b"}']],
      refuses: [
        [{ code: 'INV-', counts: { a: 1 }, headers: { y: '' } }, /code: [^]*counts\.b: is required[^]*headers\.y/],
      ],
    },
    'checks the keys of a map': {
      parameters: `counts: Map<'a' | 'b', number>`,
      takes: [[{ counts: { a: 1 } }, 'Map{a:1}']],
      refuses: [[{ counts: { c: 1 } }, /counts\.c: is not a known key/]],
    },
    'reports only the member of a union that was meant': {
      parameters: 'payment: Payment',
      takes: [[{ payment: { via: 'bank', iban: 'X', since: EPOCH } }, `{iban:"X",since:${AT_EPOCH},via:"bank"}`]],
      refuses: [
        [{ payment: { via: 'bank', since: EPOCH } }, /:\n- payment\.iban: is required, and must be a string$/],
        [{ payment: { via: 'cash' } }, /:\n- payment\.via: must be "card" or "bank", not "cash"$/],
      ],
    },
    'follows mutually recursive types': {
      parameters: 'team: Team',
      takes: [
        [
          { name: 'a', lead: { since: EPOCH, teams: [{ name: 'b' }] } },
          `{lead:{since:${AT_EPOCH},teams:[{name:"b"}]},name:"a"}`,
        ],
      ],
      refuses: [[{ name: 'a', lead: { since: EPOCH, teams: [{}] } }, /lead\.teams\[0\]\.name/]],
    },
    'takes a recursive union': {
      parameters: 'value: Json',
      takes: [[{ value: [{ a: [null, '1'] }] }, '[{a:[null,"1"]}]']],
    },
    'delivers the types that have no JSON form, at any depth': {
      parameters: 'a: Map<string, Set<bigint>>, b: { raw: Buffer; view: Uint8Array; links: URL[] }',
      takes: [
        [
          { a: { k: ['-9007199254740993'] }, b: { raw: 'AQI=', view: 'Aw==', links: ['https://example.com'] } },
          'Map{k:Set[-9007199254740993n]},{links:[URL(https://example.com/)],raw:Buffer(1,2),view:Uint8Array(3)}',
        ],
      ],
      stops: [[{ a: {}, b: { raw: 'A', view: '%', links: [] } }, /b\.raw: must be a base64 string[^]*b\.view/]],
    },
    'takes a date only if it is real, and a time only with its zone': {
      parameters: 'at: Date',
      takes: [[{ at: '2024-02-29t01:00:00+01:00' }, 'Date(2024-02-29T00:00:00.000Z)']],
      mends: [[{ at: '1970-01-01' }, AT_EPOCH]],
      refuses: ['2023-02-29', '2024-01-01T10:00:00', '2024-01-01T24:00:00Z', 0].map((at) => [
        { at },
        /at: must be a date/,
      ]),
    },
    'takes a number for a bigint only where it is exact': {
      parameters: 'n: bigint',
      mends: [[{ n: 12 }, '12n']],
      refuses: [[{ n: 2 ** 53 }, /whole number written as a string/]],
      stops: [[{ n: '9'.repeat(5000) }, /n: must be/]],
    },
    'leaves a string a string where the type allows one': {
      parameters: 'a: Date | string, b: string | number, c: unknown, n: number',
      mends: [[{ a: EPOCH, b: '7', c: '[1]', n: '1' }, `"${EPOCH}","7","[1]",1`]],
    },
    'repairs only what loses nothing': {
      parameters: 'n?: number, flag?: boolean, list?: { id: number }[]',
      mends: [
        [{ n: '1.50', flag: 'false' }, '1.5,false'],
        [{ list: '[{"id":"2"}]' }, 'undefined,undefined,[{id:2}]'],
      ],
      refuses: [
        ...['', '007', '0x10', '1e999', '9007199254740993', '0.12345678901234567890'].map((n) => [
          { n },
          /n: must be a number/,
        ]),
        [{ flag: 'yes' }, /flag: must be a boolean/],
        [{ list: '[{"id":9007199254740993}]' }, /list: must be an array/],
        [{ list: '[{"id":1,"id":2}]' }, /list: must be an array/],
        [{ list: '[{"id":"x"}]' }, /list\[0\]\.id: must be a number/],
      ],
    },
    'does not let JSON text nest without limit': {
      parameters: 'list: unknown[]',
      refuses: [[{ list: '['.repeat(5000) + ']'.repeat(5000) }, /list: must be an array/]],
    },
    'treats __proto__ and constructor as plain data': {
      parameters: 'dates: Record<string, Date>, other: { constructor?: string; toString: number }',
      takes: [
        [
          JSON.parse(`{"dates":{"__proto__":"${EPOCH}","constructor":"${EPOCH}"},"other":{"toString":1}}`),
          `{__proto__:${AT_EPOCH},constructor:${AT_EPOCH}},{toString:1}`,
        ],
      ],
      refuses: [[{ dates: {}, other: {} }, /other\.toString: is required/]],
    },
    "gives a DTO's constructor the properties of its parameters' names": {
      parameters: 'prices: Money[]',
      takes: [[{ prices: [{ cents: 5, currency: 'eur' }] }, '[Money{cents:5,currency:"EUR"}]']],
    },
    'makes the class of the member that a value fits': {
      parameters: 'pets: (Cat | Dog)[]',
      takes: [
        [
          { pets: [{ kind: 'dog', born: EPOCH }, { kind: 'cat' }] },
          `[Dog{born:${AT_EPOCH},kind:"dog"},Cat{kind:"cat",lives:9}]`,
        ],
      ],
    },
    'renames a property, and takes neither an ignored one nor a getter': {
      parameters: 'account: Account',
      takes: [[{ user_name: 'a' }, 'Account{admin:false,name:"a"}']],
      refuses: ['admin', 'label', 'name'].map((key) => [{ user_name: 'a', [key]: true }, /not a known argument/]),
    },
    'lets no key of an index signature hide a method or the class': {
      parameters: 'id: string, bag: Bag',
      takes: [[{ id: '', bag: { id: 'a', more: 1 } }, '"",Bag{id:"a",more:1}']],
      stops: ['size', 'constructor'].map((key) => [{ id: '', bag: { id: 'a', [key]: 1 } }, /is taken by the class/]),
    },
    "enforces JSDoc's constraints on every member but null": {
      parameters: 'item: Bounded',
      takes: [[{ price: null }, '{price:null}']],
      mends: [[{ price: 0.07 }, '{price:0.07}']],
      refuses: [
        [{ price: -1 }, /price: must be >= 0/],
        [{ price: 0.005 }, /price: must be multiple of 0.01/],
        [{ price: 1, tags: [{ id: 1 }, { id: 1 }] }, /tags: must not hold an item twice/],
      ],
    },
  },
);

argumentCases(
  'argument types without strict',
  'export class Note { text: string; due?: Date; }',
  {
    'keeps what is required, optional and nullable': {
      parameters: 'note: Note, parent: string | null',
      takes: [[{ note: { text: 'a' }, parent: null }, 'Note{text:"a"},null']],
      refuses: [[{ note: {}, parent: 'p' }, /note\.text: is required/]],
    },
  },
  { compilerOptions: { strict: false } },
);

argumentCases(
  "a tool's own input",
  `import * as v from 'valibot';
import { z } from 'zod';
const Order = v.object({ sku: v.pipe(v.string(), v.trim()), count: v.pipe(v.number(), v.minValue(1)) });`,
  {
    'parses with zod, and repairs by its schema': {
      tool: 'input: z.object({ n: z.number().int().default(7), at: z.coerce.date().optional(), nick: z.string().nullish() })',
      parameters: 'input: any',
      takes: [[{ at: EPOCH }, `{at:${AT_EPOCH},n:7}`]],
      mends: [[{ n: '3', nick: '4' }, '{n:3,nick:"4"}']],
      refuses: [[{ n: 1.5 }, /- n: /]],
    },
    'publishes a union of objects as one object': {
      tool: `input: z.discriminatedUnion('k', [z.object({ k: z.literal('a'), a: z.string() }), z.object({ k: z.literal('b') })])`,
      parameters: 'input: any',
      takes: [[{ k: 'b' }, '{k:"b"}']],
      refuses: [[{}, /- k: /]],
      stops: [[{ k: 'a' }, /- a: /]],
    },
    "publishes the parameter's type for a library that writes no JSON Schema": {
      tool: 'input: Order',
      parameters: 'order: v.InferInput<typeof Order>',
      publishes: { count: { type: 'number' } },
      mends: [[{ sku: ' a ', count: '2' }, '{count:2,sku:"a"}']],
      stops: [[{ sku: 'a', count: 0 }, /- count: /]],
    },
    'publishes a JSON Schema as written, and enforces it': {
      tool: `input: { type: 'object', properties: { ids: { $ref: '#/$defs/ids' } }, required: ['ids'], $defs: { ids: { type: 'array', items: { type: 'integer' }, maxItems: 2 } } }`,
      parameters: 'input: any',
      publishes: { ids: { $ref: '#/$defs/ids' } },
      mends: [[{ ids: '[1,"2"]' }, '{ids:[1,2]}']],
      refuses: [
        [{}, /ids: is required/],
        [{ ids: [1, 2, 'x'] }, /ids: must not have more than 2 items\n- ids\[2\]: must be integer/],
      ],
    },
  },
);
