import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { Location } from './errors/problem.js';
import type { Class, JsonSchema } from './json.js';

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
}

/** What the source says of a declaration. */
export interface Source {
  doc?: Doc;
  decorators: DecoratorUse[];
  location?: Location;
}

export interface MethodInfo extends Source {
  /** The class being served, which may have inherited the method. */
  owner: Class;
  name: string;
  class: Source;
}

/** A method's parameter, or a property of a DTO or result at any depth. */
export interface ParameterInfo extends Source {
  kind: 'parameter' | 'property';
  direction: 'input' | 'output';
  name: string;
  /** A parameter's position. */
  index?: number;
  /** A parameter's served class, or the class that has the property. */
  owner?: Class;
  /** A parameter's method. A property has none: its type is read once, for every method that uses it. */
  method?: MethodInfo;
  /** What its type alone says. */
  schema: JsonSchema;
}

export interface MethodFacts {
  name?: string;
  title?: string;
  description?: string;
  annotations?: ToolAnnotations;
  /** `true` makes an unmarked method a tool; `false` keeps it out. */
  exposed?: boolean;
}

export interface ParameterFacts {
  name?: string;
  description?: string;
  required?: boolean;
  /** JSON Schema keywords that narrow the type. */
  schema?: JsonSchema;
  /** `true` says that the model supplies a parameter despite its decorator; `false` that it never does. */
  exposed?: boolean;
}

/** Reads one way of describing code. For each field, the first parser with an answer wins. */
export interface Parser {
  /** Decorators and JSDoc tags that may make it expose a method. */
  marks?: string[];
  parseDescription?(method: MethodInfo): MethodFacts | undefined;
  parseParameter?(parameter: ParameterInfo): ParameterFacts | undefined;
}

/**
 * Makes a parser from the `options` that the config gives it, or from `{}`. Not exported, so that a plugin's own
 * declarations can spell it out.
 */
type ParserFactory<Options> = (options: Options) => Parser | Promise<Parser>;

/**
 * Types the default export of a plugin.
 *
 * @example
 * ```ts
 * export default defineParser({
 *   parseDescription: ({ doc }) => ({ title: doc?.tags.find((tag) => tag.name === 'title')?.text }),
 * });
 * ```
 */
export function defineParser(parser: Parser): Parser;
export function defineParser<Options = Record<string, unknown>>(
  factory: ParserFactory<Options>,
): ParserFactory<Options>;
export function defineParser<T>(parser: T): T {
  return parser;
}
