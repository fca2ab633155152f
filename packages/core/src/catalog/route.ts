export type Framework = 'nest' | 'routing-controllers' | 'tsoa';

/** What a controller method answers to. The application may add a prefix, a module's path and a default version. */
export interface RouteAddress {
  framework: Framework;
  /** In capitals, or `ALL`. */
  verb: string;
  /** The controller's path and the method's, in the router's syntax: `/users/:id`. With `regex`, an expression's source. */
  path: string;
  regex?: true;
  /** Each version that it answers to. `null` is Nest's `VERSION_NEUTRAL`. */
  versions?: (string | null)[];
  /** The one host that it answers to, or a pattern of hosts. */
  host?: string;
}

/** A scanned route, served or not. A method with several paths or verbs has one for each. */
export interface KnownRoute extends RouteAddress {
  /** `Class.method`, as in the method's entry. */
  label: string;
}
