import { dirname } from 'node:path';
import { follow, type Step } from '../../catalog/class-path.js';
import type { ClassEntry } from '../../catalog/catalog.js';
import type { Class } from '../../api/json.js';
import { DTO_LIBRARIES } from '../../catalog/dto-libraries.js';
import type { Libraries } from '../../catalog/libraries.js';
import type { Source } from '../../api/parser.js';
import type { SourceClass } from '../source.js';
import { findLibraries } from '../libraries.js';
import { sourceLineage } from '../select/marks.js';
import type { DescribeState } from '../state.js';

/** A declaration, and the running class that it became. */
export interface Reached {
  declared: SourceClass;
  target: Class;
  /** The way to it, if it is not exported. */
  via?: { from: Reached; step: Step };
}

type Library = NonNullable<ClassEntry['uses']>[number];
const RULE_LIBRARIES = DTO_LIBRARIES.map(({ id }) => id as Library);

/** Finds the running class of each declaration, and numbers those that the catalog needs. */
export class ClassTable {
  /** In the catalog's order. */
  readonly listed: Reached[] = [];
  readonly #state: DescribeState;
  readonly #reached = new Map<SourceClass, Reached | undefined>();
  readonly #places = new Map<Reached, number>();
  readonly #uses = new Map<SourceClass, Set<Library>>();

  constructor(state: DescribeState) {
    this.#state = state;
  }

  get(declared: SourceClass | undefined): Reached | undefined {
    return declared && this.#reached.get(declared);
  }

  add(reached: Reached): void {
    this.#reached.set(reached.declared, reached);
    for (const base of sourceLineage(reached.declared.base).filter((each) => !each.exportName)) {
      for (let depth = 1; depth < 16; depth++) this.try(base, reached, { base: depth });
    }
  }

  /** Takes what a step leads to, if it is the class that `declared` stands for. */
  try(declared: SourceClass, from: Reached, step: Step, libraries: Libraries = {}): void {
    const target = this.get(declared) ? undefined : follow(from.target, step, libraries);
    if (target?.name === declared.name) this.add({ declared, target, via: { from, step } });
  }

  async import(declared: SourceClass): Promise<void> {
    if (this.#reached.has(declared) || !declared.exportName) return;
    this.#reached.set(declared, undefined);
    const target = await this.#state.source?.importClass(declared);
    if (target) this.add({ declared, target });
  }

  /** Notes the libraries whose decorators the source shows on a class. */
  noteUses(declared: SourceClass, sources: Source[]): void {
    const uses = this.#uses.get(declared) ?? new Set();
    for (const { from } of sources.flatMap((source) => source.decorators)) {
      if (RULE_LIBRARIES.includes(from as Library)) this.#uses.set(declared, uses.add(from as Library));
    }
  }

  /** Its place in the catalog. The class that leads to it comes before it. */
  place(reached: Reached): number {
    if (!this.#places.has(reached)) {
      if (reached.via) this.place(reached.via.from);
      this.#places.set(reached, this.listed.push(reached) - 1);
    }
    return this.#places.get(reached)!;
  }

  /** The listed classes, in the order that their files were run. Files that import each other may load in no other. */
  inRunOrder(): Reached[] {
    return [...this.#reached.values()].filter((reached) => !!reached).filter((reached) => this.#places.has(reached));
  }

  entries(): ClassEntry[] {
    return this.listed.map(({ declared }) => {
      const uses = RULE_LIBRARIES.filter((library) => this.#uses.get(declared)?.has(library));
      const entry: ClassEntry = { name: declared.name, ...(uses.length > 0 && { uses }) };
      return declared.hasOptionalArguments?.() ? { ...entry, optionalArguments: true } : entry;
    });
  }

  /** The user's libraries, as far as the classes that have run so far have loaded them. */
  libraries(): Libraries {
    const [first] = this.#reached.keys();
    const folders = [...(first?.file ? [dirname(first.file)] : []), this.#state.root];
    return findLibraries(folders, new Set([...this.#uses.values()].flatMap((uses) => [...uses])));
  }
}
