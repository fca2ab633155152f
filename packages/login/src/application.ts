// Requests to the application that are not a tool's: signing in, refreshing and checking.
import type { ApplicationResponse, SendToApplication } from '@class2mcp/core/internal';
import { cookieAfter } from './cookies.js';
import type { App, AppResponse } from './options.js';

/** How long `signIn`, `refresh` or a check may take in all. */
export const STEP_MS = 10_000;
/** These tell of a wrong path or a busy application, and nothing of the person. */
const UNAVAILABLE = new Set([404, 405, 408, 429]);

/** Runs a step that talks to the application. It gives nothing if the step is refused, and rejects if it fails. */
export type WithApplication = <Value>(
  address: string | undefined,
  step: (app: App) => Value | undefined | Promise<Value | undefined>,
) => Promise<Value | undefined>;

export const lowerCased = (headers: Record<string, string>): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** Also for an error of the user's own code that bears a status, as Nest's and `http-errors`' do. */
function isRefusal(error: unknown): boolean {
  const { status, statusCode, httpCode } = Object(error) as Record<string, unknown>;
  const code = status ?? statusCode ?? httpCode;
  return typeof code === 'number' && code >= 400 && code < 500 && !UNAVAILABLE.has(code);
}

function bodyOf({ headers, body }: ApplicationResponse): unknown {
  const text = new TextDecoder().decode(body);
  try {
    return /json/i.test(headers['content-type'] ?? 'json') ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

function encode(body: unknown): { text?: string; headers?: Record<string, string> } {
  if (body === undefined) return {};
  return body instanceof URLSearchParams
    ? { text: String(body), headers: { 'content-type': 'application/x-www-form-urlencoded' } }
    : { text: JSON.stringify(body), headers: { 'content-type': 'application/json' } };
}

export function createApplication(sender: () => SendToApplication | undefined, host: string): WithApplication {
  function appFor(address: string | undefined, signal: AbortSignal): App {
    async function ask(method: string, path: string, given = {}, body?: unknown): Promise<AppResponse> {
      const send = sender();
      if (!send) throw new Error('app.get and app.post need the option `routes`, which names the application.');
      if (!path.startsWith('/')) throw new Error('app.get and app.post take a path that starts with "/".');
      const encoded = encode(body);
      const headers: Record<string, string> = {
        accept: 'application/json, */*;q=0.8',
        'user-agent': 'class2mcp',
        ...encoded.headers,
        ...lowerCased(given),
      };
      const sent = await send({ method, path, headers, body: encoded.text, address, host, signal });
      const cookie = cookieAfter(headers['cookie'], sent.headers['set-cookie']);
      const response = { status: sent.status, body: bodyOf(sent), headers: sent.headers, cookie };
      if (response.status < 400) return response;
      // Without the query or the body, either of which may hold the password.
      throw Object.assign(new Error(`${method} ${path.split('?')[0]} answered ${response.status}.`), response);
    }
    return {
      get: (path, headers) => ask('GET', path, headers),
      post: (path, body, headers) => ask('POST', path, headers, body),
    };
  }

  return async (address, step) => {
    const controller = new AbortController();
    const { signal } = controller;
    const late = new Promise<never>((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    const timer = setTimeout(() => controller.abort(new Error(`No answer came in ${STEP_MS} ms.`)), STEP_MS);
    try {
      return await Promise.race([step(appFor(address, signal)), late]);
    } catch (error) {
      if (isRefusal(error)) return undefined;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  };
}
