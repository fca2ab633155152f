/** What the application answered. */
export interface AppResponse {
  status: number;
  /** Parsed if it is JSON, and otherwise text. */
  // oxlint-disable-next-line typescript/no-explicit-any -- so that `body.accessToken` needs no cast
  body: any;
  headers: Record<string, string | string[] | undefined>;
  /** The cookies that were sent and those that it set, as the value of a `Cookie` header. */
  cookie: string;
}

/** Sends requests to the application behind `routes`. They follow no redirect, and throw from 400 up. */
export interface App {
  get(path: string, headers?: Record<string, string>): Promise<AppResponse>;
  /** Sends JSON, or a form for `URLSearchParams`. */
  post(path: string, body?: unknown, headers?: Record<string, string>): Promise<AppResponse>;
}

/** How the application knows a person. It stays on the server, encrypted. */
export interface Credential<State = unknown> {
  /** Sent with each of this person's calls. */
  headers: Record<string, string>;
  /** Any JSON that `refresh` needs, such as a refresh token. */
  state?: State;
  /** What this person may do, for tools that have `scopes`. */
  scopes?: string[];
  /** In seconds since 1970. By default, the `exp` of a bearer JWT. */
  expiresAt?: number;
}

type Outcome<Value> = Value | undefined | Promise<Value | undefined>;

// oxlint-disable-next-line typescript/no-explicit-any -- `state` mostly comes from an untyped body
export interface LoginOptions<Field extends string = 'email' | 'password', State = any> {
  /** The public URL of the MCP endpoint, which is also the issuer. https, or loopback. */
  url: string;
  /** Encrypts what is stored: 32 characters or more. Needed with `store`, and otherwise random. */
  secret?: string | undefined;
  /** What the page asks for. Those before the password name the account. By default `email` and `password`. */
  fields?: readonly Field[];
  /** A guarded GET route, which tells a dead credential from a refusal. Cookies and Basic need it. */
  check?: string;
  /** Signs a person in to the application. `undefined` or a 4xx refuses them. */
  signIn(
    this: void,
    fields: Record<Field, string>,
    app: App,
  ): Outcome<Credential<State> & { subject: string | number }>;
  /** Renews a dead credential. What it omits is kept. */
  refresh?(this: void, state: State, app: App): Outcome<Partial<Credential<State>>>;
}
