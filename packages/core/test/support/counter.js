// A small application over a registry that is written by hand, and requests to it with no client in between.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createApp, emptyRegistry } from '@class2mcp/core/internal/run';

export const [MODERN, LEGACY] = ['2026-07-28', '2025-11-25'];

const say = (text) => ({ content: [{ type: 'text', text }] });
const tenant = new AsyncLocalStorage();

/** `waiting` has the function that ends each call of `wait` that is running. That method ignores its signal. */
export function openCounter(options) {
  const waiting = [];
  let runs = 0;
  const methods = {
    ping: () => say('pong'),
    sum: ({ a, b }) => ({ ...say(JSON.stringify({ sum: a + b })), structuredContent: { sum: a + b } }),
    page: ({ size }) => say('a'.repeat(size)),
    echo: ({ result }) => result,
    count: () => ({ content: [...say('Runs:').content, ...say(String(++runs)).content] }),
    half: () => say('😀'.slice(0, 1)),
    decline: () => ({ ...say('No.'), isError: true }),
    wait: () => new Promise((resolve) => waiting.push(() => resolve(say('waited')))),
    async report(_, context) {
      await context.progress(1, 2, '😀'.slice(0, 1));
      setImmediate(() => context.progress(2, 2));
      return say('reported');
    },
    enter({ name }) {
      const before = tenant.getStore();
      tenant.enterWith(name);
      return say(before ?? 'nobody');
    },
  };
  const tools = Object.entries(methods).map(([name, run]) => [
    name,
    {
      kind: 'tool',
      name,
      talks: run.length > 1,
      definition: () => ({ name, inputSchema: { type: 'object', properties: {} } }),
      accept: (args) => ({ arguments: args, run: (context) => run(args, context) }),
    },
  ]);
  const app = createApp({ ...emptyRegistry(), tools: new Map(tools) }, { name: 'counter', version: '1', ...options });
  return { app, waiting };
}

/** A token is its caller's name. */
export const AUTH = {
  issuer: 'https://login.example',
  resource: 'https://counter.example/mcp',
  verify: (token) => ({ token, clientId: 'key', scopes: [], extra: { sub: token } }),
};

export function messageOf(method, params = {}, { era = MODERN, id = 1 } = {}) {
  const envelope = {
    'io.modelcontextprotocol/protocolVersion': MODERN,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const _meta = era === MODERN ? { ...envelope, ...params._meta } : params._meta;
  return { jsonrpc: '2.0', id, method, params: { ...params, _meta } };
}

export function requestOf(method, params = {}, { era = MODERN, id, as, headers, url, ...init } = {}) {
  return new Request(url ?? 'http://localhost/mcp', {
    method: 'POST',
    body: JSON.stringify(messageOf(method, params, { era, id })),
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': era,
      ...(era === MODERN && { 'mcp-method': method, ...(params.name && { 'mcp-name': params.name }) }),
      ...(as && { authorization: `Bearer ${as}` }),
      ...headers,
    },
    ...init,
  });
}

export const callOf = (name, args = {}, options) =>
  requestOf('tools/call', { name, arguments: args, _meta: { progressToken: 7 } }, options);

/** The messages of a JSON answer or of a stream, the response last. */
export async function messagesIn(response) {
  const body = await response.text();
  const events = /^[[{]/.test(body) ? [body] : [...body.matchAll(/^data: (.+)$/gm)].map(([, json]) => json);
  return events.flatMap((json) => JSON.parse(json));
}

export const textIn = async (response) => (await messagesIn(response)).at(-1).result.content[0].text;
