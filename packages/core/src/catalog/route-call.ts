import type { RouteAddress } from './route.js';

/** A key that `@McpIgnore` takes out of a response. Interceptors move objects about, so each is known by its keys. */
export interface WithheldKey {
  key: string;
  /** The keys of the type that ignores it. */
  of: string[];
  /** The keys of each other type in the result that has it. */
  keptIn: string[][];
}

/** How a tool's call becomes a request. */
export interface RouteCall extends RouteAddress {
  /** For a tool with its own `input`: where the arguments that are no path variable go. */
  input?: { query: string[]; body: string[]; others: 'query' | 'body' };
  /** Query keys whose text the application parses as JSON, even if its query parser reads nested keys. */
  jsonKeys?: string[];
  withheld?: WithheldKey[];
}

/** Where in the request an argument goes. */
export interface RoutePlace {
  in: 'path' | 'query' | 'body';
  /** The path variable, query key or body key. Without it, the value is the whole query or body. */
  key?: string;
}
