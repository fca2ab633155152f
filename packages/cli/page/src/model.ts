// What the dev server and its page say to each other.

export interface ShownProblem {
  code: string;
  /** `file:line:column`. */
  place?: string;
  subject?: string;
  message: string;
  fix?: string;
  /** The source lines around the place. */
  excerpt?: string;
}

export interface Status {
  phase: 'loading' | 'ready' | 'failed';
  /** Names the version that is being served, if one is. */
  serving?: string;
  /** How long that version took to load. */
  loadMs?: number;
  problems: ShownProblem[];
  /** Why a version that was serving ended by itself. It stays until the next save. */
  crash?: { at: number; problems: ShownProblem[] };
}

export interface CallOutcome {
  parser: string;
  value: unknown;
  /** Why it was passed over, though it may have come first. */
  ignored?: string;
}

export interface FieldOrigin extends CallOutcome {
  /** The argument or property that the field belongs to. None for the method's own. */
  of?: string;
  field: string;
  lost: CallOutcome[];
}

export interface Schema {
  [keyword: string]: unknown;
  type?: string | string[];
  title?: string;
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  $ref?: string;
}

export interface ShownEntry {
  kind: 'tool' | 'resource' | 'prompt';
  name: string;
  title?: string;
  description: string;
  /** A resource's URI or template. */
  uri?: string;
  /** `Class.method`. */
  method: string;
  place?: string;
  badges: { text: string; tone?: 'good' | 'warn' | 'bad' }[];
  tokens: number;
  /** What the form is made from. */
  input: Schema;
  /** As on the wire. */
  definition: unknown;
  origins: FieldOrigin[];
  findings: ShownProblem[];
}

export interface ShownCatalog {
  name: string;
  version: string;
  entries: ShownEntry[];
  /** How a token can be had: from the config's `login`, or from a route of the application. */
  access?: { by: 'login'; fields: { name: string; isSecret: boolean }[] } | { by: 'route' };
}

export type TokenRequest = { values: Record<string, string> } | { path: string; body: string };

/** One of these. */
export interface TokenAnswer {
  token?: string;
  /** What a login route answered, in which the page looks for the token. */
  body?: string;
  problem?: string;
}

export interface PageRequest {
  method: 'tools/call' | 'resources/read' | 'prompts/get' | 'tasks/get' | 'tasks/update' | 'tasks/cancel';
  params: Record<string, unknown>;
  /** A template's variables, where `params.uri` is one. */
  variables?: Record<string, string>;
  /** With any, the request is an HTTP caller's. Without, it is the owner's, who has every scope. */
  headers: [string, string][];
}

/** A line of the answer to a `PageRequest`: a JSON-RPC notification, or last of all the response. */
export interface PageMessage {
  method?: string;
  params?: Record<string, unknown>;
  result?: Record<string, unknown>;
  error?: { code?: number; message: string; data?: { reason?: string } };
}
