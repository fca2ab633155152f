// The headers of every call. They hold credentials, so they are kept only in memory.
import { parse } from './json.js';
import type { TokenAnswer, TokenRequest } from './model.js';
import { redraw } from './redraw.js';
import { post } from './requests.js';
import { server } from './server.js';
import { tokenIn } from './token.js';

const MAX_SHOWN = 1000;

type Header = [string, string];

interface Headers {
  text: string;
  isOpen: boolean;
  /** What the person has typed to get a token, by the name of its field. */
  typed: Record<string, string>;
  /** The sign-in that gave the token, and the version that knows it. */
  signIn?: { request: TokenRequest; version: string | undefined };
  isAsking: boolean;
  /** Why no token came. */
  refusal?: string;
}

export const headers: Headers = { text: '', isOpen: false, typed: {}, isAsking: false };

function headerOf(line: string): Header | undefined {
  if (/[^\t -~]/.test(line)) return undefined;
  const named = /^([\w!#$%&'*+.^`|~-]+)\s*:\s*(.*)$/.exec(line);
  if (named) return [named[1]!, named[2]!];
  const [, scheme = 'Bearer', token] = /^["']?(?:(Bearer|Basic|Token) +)?([^\s"'{}]+)["']?,?$/i.exec(line) ?? [];
  return token ? ['Authorization', `${scheme} ${token}`] : undefined;
}

/** Each line is `Name: value`, or a token by itself. The whole JSON answer of a login route is taken too. */
export function readHeaders(): { list: Header[]; problem?: string } {
  const lines = (tokenIn(parse(headers.text).value) ?? headers.text).split('\n').map((line) => line.trim());
  const wrong = lines.findIndex((line) => line && !headerOf(line));
  const list = lines.map(headerOf).filter((header) => header !== undefined);
  if (wrong === -1) return { list };
  return { list, problem: `Line ${wrong + 1} is not a header. Write "Name: value" in ASCII, or paste a token.` };
}

export const isAuthorization = ([name]: Header): boolean => name.toLowerCase() === 'authorization';

export function setToken(token: string | undefined): void {
  const others = readHeaders().list.filter((header) => !isAuthorization(header));
  const all = token ? [['Authorization', `Bearer ${token}`], ...others] : others;
  Object.assign(headers, { text: all.map((header) => header.join(': ')).join('\n'), signIn: undefined });
  redraw();
}

export async function getToken(request: TokenRequest): Promise<void> {
  const version = server.status?.serving;
  Object.assign(headers, { isAsking: true, refusal: undefined });
  redraw();
  const answer = await post('/api/token', request).then(
    (response) => response.json() as Promise<TokenAnswer>,
    (error: Error): TokenAnswer => ({ problem: error.message }),
  );
  const { body = '', problem = `The page finds no token in the answer. Paste it above: ${body.slice(0, MAX_SHOWN)}` } =
    answer;
  const token = answer.token ?? tokenIn(parse(body).value ?? body);
  if (token) setToken(token);
  if (token && 'values' in request) headers.signIn = { request, version };
  Object.assign(headers, { isAsking: false, refusal: token ? undefined : problem, isOpen: !token });
  redraw();
}

/** A sign-in ends with the process that made it, so after a save it is made again. */
export async function headersForCall(): Promise<Header[]> {
  const { signIn } = headers;
  if (signIn && signIn.version !== server.status?.serving) await getToken(signIn.request);
  return readHeaders().list;
}
