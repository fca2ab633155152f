// The internal hooks of a library whose decorators check or convert the properties of DTOs.
import type { Integration, Libraries } from './internal-runtime.js';
import type { Issue } from './issue.js';
import type { Awaitable, Class } from './json.js';
import type { DecoratorUse, ParameterInfo, Parser } from './parser.js';

export type Direction = 'input' | 'output';

/** The class that a decorator names for a property's values. */
export interface PropertyType {
  /** It may look at the object that holds the property. */
  named(holder: unknown): unknown;
  /** The classes that it may name when there is no value to look at: its own, and then its subclasses. */
  classes(): unknown[];
  /** The subclass that a value's tag asks for. */
  subclassOf?(value: Record<string, unknown>): Class | undefined;
}

/** What happens to one property, in one direction. */
export interface PropertyRules {
  excluded: boolean;
  /** Its name on the wire. */
  name?: string;
  type?: PropertyType;
  transform?(this: void, value: unknown, holder: unknown): unknown;
  /** The code of its transforms, which shows what text they expect. */
  transformSource?: string;
}

/** How the instances of one class are converted, in one direction. */
export interface ClassRules {
  /** The properties that are converted even when the object lacks them, such as getters. */
  exposed: string[];
  property(key: string): PropertyRules;
}

/** How the instances of one class are validated. */
export interface ClassChecks {
  /** The properties that have rules. */
  keys: string[];
  /** Checks this instance, but none inside it. `texts` has the JSON of each property for which `readsText` holds. */
  validate(instance: object, texts?: Record<string, unknown>): Awaitable<Issue[]>;
  /** Whether the rules always refuse a property's absence. */
  refusesMissing(key: string): boolean;
  /** Whether a property has a rule about the JSON that was sent, which the `Date` made from it would fail. */
  readsText(key: string): boolean;
  /** Whether a condition switches off the checks of all that a property holds. */
  skips?(instance: object, key: string): boolean;
  /** Each regular expression that `validate` is going to run, with its text. */
  patterns?(instance: object, texts?: Record<string, unknown>): Iterable<[RegExp, string]>;
}

/** The user's copy of such a library. */
export interface DtoHooks {
  /** Whether its registry has any of this class's decorators. */
  knows(type: Class): boolean;
  /** Why this copy cannot be read, if it cannot. Ends the sentence "It cannot be read: …". */
  fault?: string;
  rulesOf?(this: void, type: Class, direction: Direction): ClassRules | undefined;
  checksOf?(type: Class): ClassChecks | undefined;
}

/** Its `id` is the package that its decorators come from. */
export interface DtoLibrary extends Integration {
  /** Where its decorators act. */
  directions: Direction[];
  /** None if the project has no copy. */
  open(libraries: Libraries): DtoHooks | undefined;
  /** Whether this decorator, as the source shows it, makes a class send a getter. */
  sendsGetter?(decorator: DecoratorUse): boolean;
  /** Whether it may give a result's property a value of another type. */
  transformsResult?(decorator: DecoratorUse): boolean;
}

/** A parser that reads what the application itself acts on. */
export interface RestatingParser extends Parser {
  /**
   * `validation`: its keywords and its `required` restate rules that a validator enforces. The others: the names that
   * it gives are the application's own, in its REST requests too.
   */
  restates?: 'validation' | 'conversion' | 'documentation';
}

/** What the built-in parsers are also told of a property. */
export interface PropertyInfo extends ParameterInfo {
  /** Its holder is made by its class, unlike a `Partial` or a `Pick` of that class. */
  ofInstance?: boolean;
  /** It has a `?` or an initialiser. */
  optional?: boolean;
}
