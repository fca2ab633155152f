import type { SourceType } from '@class2mcp/core/internal';
import type { Node, Task, Type } from '../compiler/typescript.js';
import type { Reader } from '../read/reader.js';

/** The generic types that led to a type, innermost first. */
export interface Trail {
  generic: object;
  /** How elaborate its type arguments are, once that has been measured. */
  size?: number;
  /** How many times in a row this generic has come back more elaborate. */
  growth: number;
  outer?: Trail;
}

/** Where a type is used. */
export interface Site {
  /** What was written there. It gives a union its order, and an unresolved type its name. */
  written?: Node;
  trail?: Trail;
}

/** What the readers of each kind of type need of the walker. */
export interface Walk {
  readonly reader: Reader;
  /** A container comes back empty, and is filled before the walk completes. That is what lets a type contain itself. */
  read(type: Type, site: Site): Task<SourceType>;
  /** The union of these types. With `optional`, less `undefined`. */
  readAll(types: readonly Type[], site: Site, optional?: boolean): Task<SourceType>;
  /** A union's members, or the type itself. */
  membersOf(type: Type): Task<readonly Type[]>;
  later(task: Task<void>): void;
  /** Runs a task, and all that it leaves for later. */
  complete<T>(task: Task<T>): T;
}

export const ANY: SourceType = { kind: 'any' };
export const UNDEFINED: SourceType = { kind: 'undefined' };
export const NEVER: SourceType = { kind: 'unsupported', what: 'the type never, which has no value' };

export function unsupported(what: string): SourceType {
  return { kind: 'unsupported', what };
}

export function unresolved(name: string | undefined): SourceType {
  const what = name
    ? `the type ${name.replaceAll(/\s+/g, ' ')}, which does not resolve`
    : 'a type that does not resolve';
  return { kind: 'unsupported', what, unresolved: true };
}
