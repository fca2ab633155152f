import type { ToolAnnotations } from '@modelcontextprotocol/server';
import type { Location } from '../api/errors/problem.js';
import type { InternalRuntime } from '../api/internal-runtime.js';
import type { Class } from '../api/json.js';
import type { Libraries } from './libraries.js';
import type { Overrides } from './overrides.js';
import type { Parameter } from './parameter.js';
import type { RouteCall } from './route-call.js';
import type { KnownRoute } from './route.js';
import { dereference, type Field, type ObjectShape, type Shape, type TypeTable } from './shape.js';

/** The format of `CatalogData`. Users store it, so a change needs a new number and a reader for the old ones. */
export const CATALOG_FORMAT = 2;

interface MethodEntry {
  /** The served class: its place in `classes`. */
  class: number;
  method: string;
  static?: true;
  /** `Class.method`, as the source has it. A minifier renames the class itself. */
  label: string;
  parameters: Parameter[];
}

interface NamedEntry extends MethodEntry {
  name: string;
  title?: string;
  description: string;
  /** The awaited result, or an Observable's item. `any` where it is not known, or where `output` or `convert` rules. */
  result: Shape;
  /** What the `tools` option and the parsers say, over the options of its decorator. */
  overrides?: Overrides;
}

export interface ToolEntry extends NamedEntry {
  kind: 'tool';
  annotations?: ToolAnnotations;
  route?: RouteCall;
}

export interface ResourceEntry extends NamedEntry {
  kind: 'resource';
  /** A URI, or a template each of whose variables is an argument. */
  uri: string;
}

export interface PromptEntry extends NamedEntry {
  kind: 'prompt';
}

/** Its one `argument` parameter, if it has one, takes the typed text. */
export interface CompletionEntry extends MethodEntry {
  kind: 'completion';
  target: { prompt: string } | { uri: string };
  argument: string;
}

export type Entry = ToolEntry | ResourceEntry | PromptEntry | CompletionEntry;

/** What is known of a class besides the class itself. */
export interface ClassEntry {
  name: string;
  /** The source shows the decorators of these integrations' libraries on it, so their registries must know the class. */
  uses?: string[];
  /** Its constructor has parameters, and needs none of them. A `?` leaves no trace at run time. */
  optionalArguments?: true;
  /** A digest of its marks and served methods, to notice a catalog that has gone stale. */
  digest?: string;
}

/** The JSON part of a catalog. */
export interface CatalogData {
  identity: { name: string; version: string; instructions?: string };
  /** A digest of each option that shaped the entries. */
  fixed: Record<string, unknown>;
  /** The other options that the config set, which a server started from the catalog must be given again. */
  configured: string[];
  classes: ClassEntry[];
  types: (ObjectShape | Shape)[];
  entries: Entry[];
  routes: KnownRoute[];
  /** The built-in integrations that are loaded only for a project that has their library, as this one has. */
  integrations?: string[];
}

/** A runtime, with the id of its plugin or integration. */
export interface NamedRuntime {
  id: string;
  runtime: InternalRuntime;
}

/** All that the describe half hands to the run half. */
export interface OpenCatalog {
  data: CatalogData;
  /** In step with `data.classes`. */
  classes: Class[];
  libraries: Libraries;
  /** Those of the project's plugins. `runtimesOf` adds the built-in ones. */
  runtimes?: NamedRuntime[];
  /** The format of the built catalog that this was opened from. */
  format?: number;
  /** For errors, in step with `data.classes` and `data.entries`. A built catalog has none: an edit would outdate it. */
  locations?: Record<'classes' | 'entries', (Location | undefined)[]>;
}

/** The top-level arguments of an entry, in order. */
export function argumentsOf(entry: Entry, types: TypeTable): Field[] {
  return entry.parameters.flatMap((parameter) => {
    if (parameter.from === 'argument') return [parameter.field];
    return parameter.from === 'flattened' ? (dereference(parameter.object, types) as ObjectShape).fields : [];
  });
}
