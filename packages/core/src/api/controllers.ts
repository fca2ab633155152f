// What a plugin says of an HTTP framework's controllers, when the project is described.
import type { StandardSchema } from './decorators/options.js';
import type { Class, JsonSchema } from './json.js';
import type { Source } from './source.js';

/** A class that may be a controller. It has no `owner` until its file has run. */
export interface ControllerInfo extends Source {
  owner?: Class;
  methods: (Source & { name: string; inherited: boolean })[];
}

/** What a route answers to. */
export interface Address {
  /** In any case, or `ALL`. */
  verb: string;
  /** In Express's syntax. */
  path: string | RegExp;
  /** `null` stands for every version. */
  version?: string | null;
  host?: string;
}

/** One part of a request that a route reads. */
export interface RouteInput {
  in: 'path' | 'query' | 'body' | 'header' | 'file';
  /** Without it, the whole part. */
  key?: string;
  /** The parameter that receives it, if one does. */
  index?: number;
  /** Replaces the parameter's type. */
  schema?: JsonSchema | StandardSchema;
  required?: boolean;
  /** It is sent as JSON text. */
  json?: boolean;
}

export interface Route extends Address {
  /** It need not be in the source. */
  method: string;
  /** Why no tool can stand for it. Ends the sentence "This route …". */
  refusal?: string;
  /** A parameter that is not listed is the server's to supply. */
  inputs?(parameters: (Source & { name: string })[]): RouteInput[];
}

/** Reads the controllers of one HTTP framework. */
export interface ControllerReader {
  /** Asked before the class's file runs, and after. A class that is claimed is never called directly. */
  claims(controller: ControllerInfo): boolean;
  /** `undefined` without `owner` means: run the file, and ask again. */
  routes(controller: ControllerInfo): Route[] | undefined;
}
