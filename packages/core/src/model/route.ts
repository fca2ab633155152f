/** How a tool's call becomes a request. */
export interface RouteCall {
  verb: string;
  path: string;
}

/** A scanned route, served or not. */
export interface KnownRoute {
  verb: string;
  path: string;
}

/** Where in the request an argument goes. */
export interface RoutePlace {
  in: 'path' | 'query' | 'body';
  key?: string;
}
