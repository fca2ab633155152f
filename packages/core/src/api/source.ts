import type { Location } from './errors/problem.js';

/** A JSDoc comment. A tag's `text` is all that follows its name: `limit How many.` for `@param limit How many.` */
export interface Doc {
  text: string;
  tags: { name: string; text: string }[];
}

/** A decorator as written. */
export interface DecoratorUse {
  /** The name that its module exports it by, whatever it was imported as. */
  name: string;
  /** The package that it comes from, through re-exports. None for the project's own. */
  from?: string;
  /** An argument that is no literal is `undefined`. */
  args: unknown[];
  /** The calls in its arguments, and those inside a decorator of the project's own. */
  readonly calls?: DecoratorUse[];
}

/** What the source says of a declaration. */
export interface Source {
  doc?: Doc;
  decorators: DecoratorUse[];
  location?: Location;
}
