import type { RouteAddress } from './route.js';

/** A key that `@McpIgnore` takes out of a response. Interceptors move objects about, so each is known by its keys. */
export interface WithheldKey {
  key: string;
  /** The keys of the type that ignores it. */
  of: string[];
  /** The keys of each other type in the result that has it. */
  keptIn: string[][];
}

/** How the application reads a list or an object from the text of a query or a form. */
export type Style =
  /** It parses the text as JSON. Without `quotes`, a string is taken to be that text already. `only`: it takes nothing but text. */
  | { as: 'json'; quotes?: true; only?: true }
  /** `filter[size]=1`, whatever its query parser does with that. */
  | { as: 'brackets' }
  /** Each property is a key of its own. */
  | { as: 'spread' }
  /** The method gets what the query parser makes, and nothing converts it further. */
  | { as: 'parsed' }
  /** `joined`: the items in one text. `split`: it splits one text, but takes a repeated key too. */
  | { as: 'joined' | 'split'; separator: string };

/** Where in the request an argument goes. */
export interface RoutePlace {
  in: 'path' | 'query' | 'body' | 'header' | 'file';
  /** A path variable, a key, a header in lower case or a form field. Without it, the whole query or body. */
  key?: string;
}

/** How a tool's call becomes a request. */
export interface RouteCall extends RouteAddress {
  /** For a tool with its own `input`: where the arguments that are no path variable go. */
  input?: { query: string[]; body: string[]; header?: string[]; file?: string[]; others: 'query' | 'body' };
  /** The query keys of the style `json`, in a catalog of format 1. */
  jsonKeys?: string[];
  /** One without a key is for each key that has none. */
  styles?: (RoutePlace & { style: Style })[];
  /** The media type of its body, where the framework or the documentation names one. */
  mediaType?: string;
  /** Nobody asked for this tool by name, so it is not listed if the application does not serve it. */
  swept?: true;
  withheld?: WithheldKey[];
}

export const MULTIPART = 'multipart/form-data';
export const FORM = 'application/x-www-form-urlencoded';
