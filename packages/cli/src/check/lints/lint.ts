import type { JsonSchema, Problem, ToolOperation } from '@class2mcp/core/internal';
import type { NamedEntry } from '../subjects.js';

/** What a lint may look at. */
export interface Linted {
  entry: NamedEntry;
  /** None for a resource or a prompt. */
  tool?: ToolOperation;
  /** Somebody wrote its description. */
  described: boolean;
  /** Nobody marked or named it. */
  swept: boolean;
  /** What it returns, as far as that is known, whether or not a schema is published. */
  result: JsonSchema;
}

/** `path` tells apart the findings of one code in one entry. */
export type Finding = Problem & { path?: string };

export type Lint = (linted: Linted) => Finding[];

/** `findByID` and `find_by_id` are both find, by, id. */
export function wordsIn(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? []).map((word) => word.toLowerCase());
}
