// How a host lets a method that is no route be called behind its middleware and guards. It is not public.
import type { Class } from './json.js';

/** A method that the catalog would call directly. */
export interface DirectMethod {
  type: Class;
  method: string;
  /** Its source shows a decorator that only holds on a route. */
  isGuarded: boolean;
  /** The options supply its instance, so its scope in the container does not matter. */
  isSupplied: boolean;
}

export type Outcome = { value: unknown } | { error: unknown };

/** Leave for one request to run the method. */
export interface Ticket {
  /** To be sent with the request. */
  headers: Record<string, string>;
  /** Ends the leave. Gives nothing if the request never got past the guards. */
  end(this: void): Outcome | undefined;
}

export interface HiddenRoute {
  /** The class that the host lists the route under. */
  controller: Class;
  admit(run: (instance: object) => unknown): Ticket;
}

export interface HiddenRouteHost {
  /**
   * Adds a route for the method if it needs one, which can only be done before the application starts. Asked again, it
   * gives the same route. Throws an error whose message says why the method cannot have the route that it needs.
   */
  hiddenRoute?(method: DirectMethod): Promise<HiddenRoute | undefined>;
}
