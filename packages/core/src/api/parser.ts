import type { Icon, ToolAnnotations } from '@modelcontextprotocol/server';
import type { Address, ControllerReader } from './controllers.js';
import type { StandardSchema } from './decorators/options.js';
import type { Source } from './source.js';
import type { Class, JsonSchema } from './json.js';

export type { DecoratorUse, Doc, Source } from './source.js';

export interface MethodInfo extends Source {
  /** The class being served, which may have inherited the method. */
  owner: Class;
  name: string;
  class: Source;
  /** For a controller's method. */
  route?: Address;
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
  /** United across every loaded plugin, whatever the lists say. */
  scopes?: string[];
  /** Asked of every loaded plugin too. The tool's own wording wins. */
  confirm?: string;
  /** The guard decorators that this answer stands in for. */
  handles?: string[];
  meta?: Record<string, unknown>;
  icons?: Icon[];
  /** `true` makes an unmarked method a tool; `false` keeps it out. */
  exposed?: boolean;
}

export interface ParameterFacts {
  name?: string;
  description?: string;
  required?: boolean;
  /** JSON Schema keywords that narrow the type. */
  schema?: JsonSchema;
  /** On a route: what is sent, where a pipe makes the parameter's type. */
  wire?: JsonSchema | StandardSchema;
  /** `true` says that the model supplies a parameter despite its decorator; `false` that it never does. */
  exposed?: boolean;
}

/** Reads one way of describing code. For each field, the first parser with an answer wins. */
export interface Parser {
  /** Decorators and JSDoc tags that may make it expose a method. */
  marks?: string[];
  parseDescription?(method: MethodInfo): MethodFacts | undefined;
  parseParameter?(parameter: ParameterInfo): ParameterFacts | undefined;
  controllers?: ControllerReader;
  /** A package specifier, or a path from the plugin's file. That module's default export is a `Runtime`. */
  runtime?: string;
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
