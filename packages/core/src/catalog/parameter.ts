import type { RoutePlace } from './route-call.js';
import type { Field, Ref, Shape } from './shape.js';

/** Where one parameter of a method gets its value. On a route: one part of the request. */
export type Parameter =
  /** One argument. With `rest`, an array that is spread. */
  | { from: 'argument'; field: Field; rest?: true; place?: RoutePlace }
  /** An object whose fields are arguments. With `optional`, it is left out when none of them is given. */
  | { from: 'flattened'; object: Ref; optional?: true; place?: RoutePlace }
  /** All the arguments, as the tool's own `input` schema parses them. `shape` is the parameter's type, if it has one. */
  | { from: 'input'; shape?: Shape }
  /** What the `supply` of its `@McpArg` makes of the caller. */
  | { from: 'caller'; name: string; optional?: true }
  | { from: 'context' }
  | { from: 'signal' }
  /** An optional parameter that is not offered. */
  | { from: 'nothing' };
