import type { Class, JsonSchema } from '../../api/json.js';
import type { Framework, RouteAddress } from '../../catalog/route.js';
import type { RoutePlace } from '../../catalog/route-call.js';
import type { MethodInfo, Source } from '../../api/parser.js';

/** A method of a class that may not have been run. */
export interface RouteMethod extends Source {
  owner?: Class;
  name: string;
  class: Source;
  /** A base class declares it. */
  inherited?: boolean;
}

export interface RouteParameter extends Source {
  name: string;
  index: number;
}

/** Where a parameter of a controller's method gets its value. */
export type Binding =
  /** With `json`, the application parses the text of an object itself. */
  | (RoutePlace & { json?: boolean })
  /** From the request or the application, never from an argument. */
  | { in: 'server' }
  | { in: 'file' };

export interface RouteFacts {
  /** Every verb and path that it answers to. None where the source gives a path that is no constant. */
  addresses: RouteAddress[];
  /** Why no tool can stand for it. Ends the sentence "This route …". */
  refusal?: string;
  /** Needs `owner`, for a framework that keeps its metadata at run time. */
  bindingOf(parameter: RouteParameter): Binding;
}

/** A part of the request that API documentation names. */
export interface DocumentedInput extends RoutePlace {
  required: boolean;
  description?: string;
  schema: JsonSchema;
}

/** The hooks of a plugin that are asked whatever the parser lists say. Internal. */
export interface RoutePlugin {
  routes?: {
    frameworks: Framework[];
    /** None if the method is not a route. */
    read(method: RouteMethod, framework: Framework): RouteFacts | undefined;
  };
  /** A route may read these from the request itself, so that no parameter shows them. */
  documentedInputs?(method: MethodInfo): DocumentedInput[];
}
