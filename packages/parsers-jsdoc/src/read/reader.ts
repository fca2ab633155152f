import type { SourceClass } from '@class2mcp/core/internal';
import type { Unit } from '../compiler/compiler.js';
import { hasStrictNulls } from '../compiler/options.js';
import { type Checker, type CheckerSymbol, each, type Task, type Type } from '../compiler/typescript.js';
import { Names } from './names.js';
import type { ClassNode, Declaration } from './nodes.js';

/** What every reading of one program shares. */
export class Reader {
  readonly unit: Unit;
  readonly checker: Checker;
  readonly names: Names;
  /** The user's own compiler takes a bare `null` for `any`. */
  readonly loose: boolean;
  readonly classOf: (node: ClassNode) => SourceClass;
  readonly #heritage = new Map<Declaration, Type[]>();
  readonly #members = new Map<Declaration, Map<string, CheckerSymbol>[]>();

  constructor(unit: Unit, classOf: (node: ClassNode, reader: Reader) => SourceClass) {
    this.unit = unit;
    this.checker = unit.program.getProject().checker;
    this.names = new Names(this.checker);
    this.loose = !hasStrictNulls(unit.config);
    this.classOf = (node) => classOf(node, this);
  }

  run<T>(task: Task<T>): T {
    return this.unit.api.batch(task)[0] as T;
  }

  /** The types that a class or interface extends and implements. */
  heritage(holder: Declaration): Type[] {
    if (!holder.heritageClauses?.length) return [];
    if (!this.#heritage.has(holder)) {
      const nodes = [...holder.heritageClauses].flatMap((clause) => [...clause.types]);
      this.#heritage.set(holder, this.checker.getTypeAtLocation(nodes));
    }
    return this.#heritage.get(holder)!;
  }

  /** The members of each of those types, by name. */
  inheritedMembers(holder: Declaration): Map<string, CheckerSymbol>[] {
    if (!holder.heritageClauses?.length) return [];
    if (!this.#members.has(holder)) {
      const lists = this.run(each(this.heritage(holder), (type) => type.getProperties.gen()));
      this.#members.set(
        holder,
        lists.map((list) => new Map(list.map((symbol) => [symbol.name, symbol]))),
      );
    }
    return this.#members.get(holder)!;
  }
}
