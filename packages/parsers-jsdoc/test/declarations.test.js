import { expect } from 'chai';
import { byName, open, show } from './reading.js';

const FILES = {
  'node_modules/kit/package.json': {
    name: 'kit',
    type: 'module',
    exports: { types: './index.d.ts', default: './index.js' },
  },
  'node_modules/kit/index.d.ts': `export { Repository, Query } from './inner.js';\nexport { Min as AtLeast } from 'class-validator';`,
  'node_modules/kit/inner.d.ts': `export declare class Range { from: number }
export declare class Query { text: string; range: Range }
export declare class Repository<T> { private db; /** Saves one. */ save(item: T, query?: Query): Promise<T>; }`,
  'node_modules/kit/inner.js': 'export class Range {}',
  'node_modules/kit/index.js': 'export class Query {}\nexport class Repository {}',
  'src/kit.ts': `import { IsInt } from 'class-validator';
export { Max as AtMost } from 'class-validator';
export const Whole = IsInt;
const strictly = () => [Whole, IsInt()];
export const Wrapping = (): any => strictly();
export const LIMIT = 5 * 10;
export enum Role { Admin = 'admin' }
export const PATHS = { users: 'users' } as const;
export default function Own(...args: unknown[]): any { return () => {}; }`,
  'src/exports.ts': `class Hidden {}
class Inner {}
export { Inner as Outer };
export default class {}
export const Assigned = class {};
export abstract class Shelf { constructor(readonly size: number, name?: string) {} }
export class Bookshelf extends Shelf {}
export function make() { class Local {} return Local; }`,
  'src/decorated.ts': `import * as v from 'class-validator';
import { AtLeast } from 'kit';
import { Mark as Untyped } from '@acme/untyped/deep';
import Mine, { AtMost, LIMIT, PATHS, Role, Whole, Wrapping } from './kit.js';
let changing = 1;
export class Decorated {
  @v.IsString() @AtLeast(-1) @AtMost(LIMIT) @Whole() @Untyped origins() {}
  @Mine(\`/\${PATHS.users}/:id\`, [Role.Admin, ...['x']], { LIMIT, on: true, type: () => Date }, changing, null) values() {}
  defaults(a = LIMIT, b = Role.Admin, c = [1], d = Date.now(), e = { at: new Date() }, f = 10n) {}
  @Wrapping() wrapped() {}
}`,
  'src/services.ts': `import { EventEmitter } from 'node:events';
import { Repository } from 'kit';
interface Finder {
  /**
   * Finds one.
   * @param key The key.
   */
  find(key: string): void;
}
abstract class Base<Id> {
  /** Removes one. @mcpIgnore */
  remove(id: Id): void {}
  /** Counts. */
  count(): void {}
  drop(id: Id): this { return this; }
  static create(): void {}
}
const Timed = <T extends abstract new (...args: any[]) => object>(base: T) => {
  abstract class WithTime extends base { now(): Date { return new Date(); } }
  return WithTime;
};
declare function debounce<F>(fn: F): F;
export class Books extends Timed(Base<number>) implements Finder {
  find(id: string): void {}
  /** Removes a book. */
  override remove(id: number): void {}
  /** @inheritDoc */
  override count(): void {}
  /** Reads by number. */
  read(id: number): number;
  read(id: string, deep: boolean): string;
  read(id: any, deep = false): any {}
  arrow = (n: number): string => '';
  /** @mcpTool */
  wrapped = debounce((text: string): void => {});
  data = 1;
  private secret(): void {}
  get size(): number { return 0; }
  /**
   * @param {string} [id] - The id.
   * @param page Which page.
   * @param page.size How many.
   * @param filter.range.from The start.
   */
  page(id: string, { size = 10, after }: { size: number; after?: string }, filter: { range: { from: number } }, /** Inline. */ ...more: string[]) {}
}
export class Feed extends EventEmitter { latest(): void {} }
export class Users extends Repository<{ id: number }> {}`,
};

describe('reading declarations', () => {
  let classes, source, books, dir;
  before(async () => {
    const opened = open(FILES);
    ({ source, dir } = opened);
    classes = byName(await opened.scan());
    books = byName(classes.Books.methods());
  });

  it('knows what each class is exported as', () => {
    const exported = ['Hidden', 'Inner', 'default', 'Assigned', 'Local'].map((name) => classes[name].exportName);
    expect(exported).to.eql([undefined, 'Outer', 'default', 'Assigned', undefined]);
  });
  it('inherits constructor parameters', () => {
    expect(classes.Bookshelf.base).to.equal(classes.Shelf).and.include({ abstract: true });
    expect(classes.Bookshelf.constructorParameters()).to.eql(['size', 'name']);
  });
  it('names a decorator and its package through renames, re-exports and namespaces', () => {
    expect(classes.Decorated.methods()[0].decorators.map((use) => ({ ...use }))).to.eql([
      { name: 'IsString', from: 'class-validator', args: [] },
      { name: 'Min', from: 'class-validator', args: [-1] },
      { name: 'Max', from: 'class-validator', args: [50] },
      { name: 'IsInt', from: 'class-validator', args: [] },
      { name: 'Mark', from: '@acme/untyped', args: [] },
    ]);
  });
  it("evaluates a decorator's constant arguments, and only those", () => {
    const args = ['/users/:id', ['admin', 'x'], { LIMIT: 50, on: true, type: undefined }, undefined, null];
    expect({ ...classes.Decorated.methods()[1].decorators[0] }).to.eql({ name: 'Own', args });
  });
  it("tells what one of the project's own decorators is made of", () => {
    expect(classes.Decorated.methods()[3].decorators[0].calls).to.eql([
      { name: 'strictly', args: [] },
      { name: 'IsInt', from: 'class-validator', args: [] },
    ]);
  });
  it('gives a default only where all of it is constant', () => {
    const { parameters } = classes.Decorated.methods()[2].signature();
    expect(parameters.map((each) => each.default)).to.eql([50, 'admin', [1], undefined, undefined, '10']);
    expect(parameters.every(({ optional }) => optional)).to.equal(true);
  });
  it('lists own members, then those of mixins and base classes', () => {
    const own = ['find', 'remove', 'count', 'read', 'arrow', 'wrapped', 'secret', 'size', 'page'];
    expect(Object.keys(books))
      .to.include.ordered.members([...own, 'now', 'drop'])
      .and.not.include('data');
    expect([books.arrow.kind, books.size.kind, books.secret.visibility]).to.eql(['property', 'accessor', 'private']);
  });
  it("leaves out the methods of Node's own classes", () => {
    expect(classes.Feed.methods().map(({ name }) => name)).to.eql(['latest']);
  });
  it('imports a class that its package does not export from the code beside its declaration', async () => {
    const { range } = byName(byName(classes.Users.methods()).save.signature().parameters[1].type.properties);
    expect((await source.importClass(range.type.class)).name).to.equal('Range');
  });
  it('has a base class behind a mixin', () => {
    expect(classes.Books.base.name).to.equal('WithTime');
    expect(books.drop.declaredIn).to.equal(classes.Base);
  });
  it("fills in a base class's type arguments", () => {
    const { parameters, result } = books.drop.signature();
    expect([show(parameters[0].type), result.class.name]).to.eql(['number', 'Books']);
  });
  it('reads the signature of a property that holds a function', () => {
    const shown = [books.arrow, books.wrapped].map((method) =>
      method.signature().parameters.map(({ name, type }) => `${name} ${show(type)}`),
    );
    expect(shown).to.eql([['n number'], ['text string']]);
  });
  it('joins overloads position by position', () => {
    const { parameters, result } = books.read.signature();
    expect(parameters.map(({ type, optional }) => [show(type), optional])).to.eql([
      ['number | string', false],
      ['boolean', true],
    ]);
    expect([show(result), books.read.doc.text]).to.eql(['number | string', 'Reads by number.']);
  });
  it('inherits comments, and follows a renamed parameter', () => {
    expect([books.find.doc.text, books.find.signature().parameters[0].doc.text]).to.eql(['Finds one.', 'The key.']);
    expect(books.count.doc.text).to.equal('Counts.');
  });
  it('keeps @mcpIgnore on an override with its own words', () => {
    expect(books.remove.doc).to.eql({ text: 'Removes a book.', tags: [{ name: 'mcpIgnore', text: '' }] });
  });
  it('gives @param text to parameters, patterns and dotted names', () => {
    const [id, page, filter, more] = books.page.signature().parameters;
    expect([id.doc.text, more.doc.text, more.rest]).to.eql(['The id.', 'Inline.', true]);
    expect(page).to.include({ name: 'page', destructured: true });
    expect(page.type.properties[0]).to.deep.include({
      default: 10,
      optional: true,
      doc: { text: 'How many.', tags: [] },
    });
    expect(filter.type.properties[0].type.properties[0].doc.text).to.equal('The start.');
  });
  it("reads and imports another package's classes", async () => {
    const { save } = byName(classes.Users.methods());
    const [item, query] = save.signature().parameters;
    expect([save.doc.text, show(item.type)]).to.eql(['Saves one.', '{id: number}']);
    expect(query.type.class).to.include({ specifier: 'kit', exportName: 'Query' });
    expect(await source.importClass(query.type.class)).to.equal(
      (await import(`${dir}/node_modules/kit/index.js`)).Query,
    );
  });
  it('writes an import as the project would', () => {
    expect(source.importSpecifier(classes.Books, `${dir}/src/generated/catalog.ts`)).to.equal('../services.js');
  });
});
