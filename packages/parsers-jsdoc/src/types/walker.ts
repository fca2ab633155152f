import type { SourceType } from '@class2mcp/core/internal';
import { ast, each, type Task, type Type, TypeFlags } from '../compiler/typescript.js';
import type { Reader } from '../read/reader.js';
import { readPrimitive, simpleType } from './primitives.js';
import { inSourceOrder } from './source-order.js';
import { readStructure } from './structures.js';
import { unionOf } from './unions.js';
import { ANY, NEVER, type Site, UNDEFINED, unresolved, type Walk } from './walk.js';

const walkers = new WeakMap<Reader, TypeWalker>();

/** Turns the checker's types into `SourceType`s, a whole level of the graph in each round trip. */
export class TypeWalker implements Walk {
  readonly reader: Reader;
  /** `undefined` while a task is reading it. */
  readonly #types = new Map<Type, SourceType | undefined>();
  readonly #members = new Map<Type, readonly Type[] | undefined>();
  readonly #unions = new Map<string, SourceType>();
  readonly #written = new Map<string, SourceType | undefined>();
  #later: Task<void>[] = [];

  private constructor(reader: Reader) {
    this.reader = reader;
  }

  static of(reader: Reader): TypeWalker {
    if (!walkers.has(reader)) walkers.set(reader, new TypeWalker(reader));
    return walkers.get(reader)!;
  }

  later(task: Task<void>): void {
    this.#later.push(task);
  }

  complete<T>(task: Task<T>): T {
    const result = this.reader.run(task);
    while (this.#later.length > 0) this.reader.run(each(this.#later.splice(0), (next) => next));
    return result;
  }

  *read(type: Type, site: Site): Task<SourceType> {
    if (type.isErrorType()) return unresolved(yield* this.#nameOfUnresolved(type, site));
    if (type.flags & TypeFlags.Boolean) return simpleType(type.flags)!;
    if (type.isUnionType() || type.flags & TypeFlags.InstantiableNonPrimitive || type.isIndexType()) {
      return yield* this.readAll([type], site);
    }
    return yield* once(this.#types, type, () => this.#readNew(type, site));
  }

  *readAll(types: readonly Type[], site: Site, optional = false): Task<SourceType> {
    const known = types.length === 1 ? (simpleType(types[0]!.flags) ?? this.#types.get(types[0]!)) : undefined;
    if (known && known !== NEVER) return known;
    const only = types.length === 1 && types[0]!.isUnionType() ? types[0] : undefined;
    if (!only) return yield* this.#readMembers(types, site, optional);
    // The same text in many places, as `Status | null` is, gives the same order.
    const key = `${only.id} ${optional} ${site.written?.getText()}`;
    return yield* once(this.#written, key, () => this.#readMembers(types, site, optional));
  }

  *#readMembers(types: readonly Type[], site: Site, optional: boolean): Task<SourceType> {
    const all = new Set((yield* each(types, (type) => this.membersOf(type))).flat());
    const members = [...all].filter(
      ({ flags }) => !(flags & TypeFlags.Never) && !(optional && flags & TypeFlags.Undefined),
    );
    if (members.length === 0) return optional ? UNDEFINED : NEVER;
    if (members.length === 1) return yield* this.read(members[0]!, site);
    const ordered = yield* inSourceOrder(this.reader, members, types, site.written);
    const key = ordered.map(({ id }) => id).join();
    if (!this.#unions.has(key)) {
      const read = yield* each(ordered, (member) => this.read(member, site));
      if (!this.#unions.has(key)) this.#unions.set(key, unionOf(read));
    }
    return this.#unions.get(key)!;
  }

  /** A union's members. A type parameter stands for its constraint. */
  *membersOf(type: Type): Task<readonly Type[]> {
    if (type.isUnionType()) {
      const members = yield* once(this.#members, type, () => type.getTypes.gen());
      const isOpen = members.some(({ flags }) => flags & (TypeFlags.InstantiableNonPrimitive | TypeFlags.Index));
      return isOpen ? (yield* each(members, (member) => this.membersOf(member))).flat() : members;
    }
    if (!(type.flags & (TypeFlags.InstantiableNonPrimitive | TypeFlags.Index))) return [type];
    const { checker } = this.reader;
    const constraint = yield* checker.getBaseConstraintOfType.gen(type);
    return constraint && constraint !== type
      ? yield* this.membersOf(constraint)
      : [yield* checker.getUnknownType.gen()];
  }

  *#readNew(type: Type, site: Site): Task<SourceType> {
    if (type.flags & TypeFlags.AnyOrUnknown) return ANY;
    return (yield* readPrimitive(this, type)) ?? (yield* readStructure(this, type, site));
  }

  *#nameOfUnresolved(type: Type, { written }: Site): Task<string | undefined> {
    const alias = yield* type.getAliasSymbol.gen();
    return alias?.name ?? (written && ast.isTypeNode(written) ? written.getText() : undefined);
  }
}

/** Has one task do the work, while others that want the same wait out its round trips. */
function* once<K, V>(known: Map<K, V | undefined>, key: K, work: () => Task<V>): Task<V> {
  if (!known.has(key)) {
    known.set(key, undefined);
    try {
      known.set(key, yield* work());
    } catch (error) {
      known.delete(key);
      throw error;
    }
  }
  while (known.has(key) && known.get(key) === undefined) yield [];
  return known.get(key) ?? (yield* once(known, key, work));
}
