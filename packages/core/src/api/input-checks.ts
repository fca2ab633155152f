// What a host can say of how its application validates a request. Internal.
import type { Class } from './json.js';

/** What validation does with one property of a class. */
export interface PropertyCheck {
  /** `skipped`: the application is set to let it be missing. `checked`: it has rules, which run even then. */
  missing: 'skipped' | 'checked' | undefined;
  /** It never reaches the method. */
  dropped: boolean;
  /** The objects in it are validated in the same way. */
  nested: boolean;
}

/** Two inputs that are validated alike have the same function. */
export type PropertyChecks = (type: Class, property: string) => PropertyCheck;

/** One input of a route that is validated as an instance of `type`. */
export interface InputCheck {
  in: 'query' | 'body';
  key?: string;
  type: Class;
  /** The keys of this input that other parameters read too, so that they reach the method whatever is dropped. */
  shared: string[];
  properties: PropertyChecks;
}

/** A `Host` that knows how its application validates. */
export interface CheckingHost {
  /** Leaves out an input that any unknown code may change. */
  checksOf?(this: void, owner: Class, method: string): InputCheck[];
  /** Whether unknown code that is not on a parameter itself gets a route's inputs before the method does. */
  convertsInputs?(this: void, owner: Class, method: string): boolean;
}
