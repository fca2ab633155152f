// What the built-in parsers may say of a route's inputs beyond the public contract. It carries no promise.
import type { RouteInput } from '../../api/controllers.js';
import type { JsonSchema } from '../../api/json.js';
import type { MethodInfo, ParameterInfo } from '../../api/parser.js';
import type { RoutePlace, Style } from '../../catalog/route-call.js';

export type { Style };

export interface InternalRouteInput extends RouteInput {
  style?: Style;
  /** Of the body that it is a part of. */
  mediaType?: string;
  /** What its pipes demand. They hold only where the parameter's type agrees. */
  keywords?: JsonSchema;
  /** Unknown code turns what is sent into the parameter's value. */
  converted?: true;
  /** It is the request's own `body`, `query` or `params`: the index of the parameter that takes the request. */
  request?: number;
  /** With `request`: the method's code shows that it reads this part. */
  isRead?: boolean;
  /** A file that the route takes under any field's name. */
  anyKey?: true;
}

/** A part of the request that API documentation names. */
export interface DocumentedInput extends RoutePlace {
  required: boolean;
  description?: string;
  /** The keywords of the value itself. */
  schema: JsonSchema;
  /** All of its schema, where it has properties at some depth. It may hold itself. */
  structure?: JsonSchema;
  style?: Style;
}

export interface DocumentedRequest {
  inputs: DocumentedInput[];
  /** Those that its body may have. */
  mediaTypes: string[];
}

/** The hooks of a parser that only routes have use for. */
export interface InputHooks {
  /** Asked whatever the parser lists say. A route may read these from the request, so that no parameter shows them. */
  documentedRequest?(method: MethodInfo): DocumentedRequest | undefined;
  /** Whether the parser's library refuses a DTO that lacks this property. Nothing if it does not know the property. */
  demands?(this: void, property: ParameterInfo): boolean | undefined;
  /** How a property of a query's DTO is written. */
  styleOf?(property: ParameterInfo): Style | undefined;
}

/** What a parser is given for a route's method, once its parameters are asked about. */
export interface RoutedMethodInfo extends MethodInfo {
  inputs?: InternalRouteInput[];
}
