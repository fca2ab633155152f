import { LEGACY, MODERN } from '../../support/clients.js';

const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientInfo': { name: 'tests', version: '1.0.0' },
  'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
};

export const YES = { confirm: { action: 'accept', content: { confirm: true } } };

export function message(method, params = {}, { id = 1, era = MODERN } = {}) {
  const _meta = era === LEGACY ? params._meta : { ...ENVELOPE, ...params._meta };
  return { jsonrpc: '2.0', id, method, params: { ...params, _meta } };
}

/** One request as `fetch` takes it. `edit` rewrites the text of its body. */
export function requestInit(method, params = {}, { era = MODERN, headers, edit = (body) => body, signal } = {}) {
  const name = params.name ?? params.uri;
  return {
    method: 'POST',
    signal,
    body: edit(JSON.stringify(message(method, params, { era }))),
    headers: {
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': era,
      ...(era === MODERN && { 'mcp-method': method, ...(name && { 'mcp-name': name }) }),
      ...headers,
    },
  };
}

/** The status, headers and body, and the `result` or `error` in it, from JSON or from the last event of a stream. */
export async function read(response) {
  const body = await response.text();
  const json = body.startsWith('{') ? body : [...body.matchAll(/^data: (.+)$/gm)].at(-1)?.[1];
  const { result, error } = JSON.parse(json ?? '{}');
  return { status: response.status, headers: response.headers, body, result, error };
}

/** Sends one request with no client, so that a test chooses the node, the headers and the round. */
export const post = async (url, ...request) => read(await fetch(url, requestInit(...request)));

export const callTool = (url, name, args = {}, { round, ...options } = {}) =>
  post(url, 'tools/call', { name, arguments: args, ...round }, options);

/** Opens a stream of change notices. `heard()` gives the URIs that have been updated so far. */
export async function listenTo(url, uris, options) {
  const stop = new AbortController();
  const params = { notifications: { resourceSubscriptions: uris } };
  const response = await fetch(url, requestInit('subscriptions/listen', params, { ...options, signal: stop.signal }));
  let events = '';
  const collect = new WritableStream({ write: (text) => void (events += text) });
  const ended = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeTo(collect)
    .catch(() => {});
  const heard = () =>
    [...events.matchAll(/^data: (.+)\n/gm)]
      .map(([, json]) => JSON.parse(json))
      .filter(({ method }) => method === 'notifications/resources/updated')
      .map((notice) => notice.params.uri);
  return { status: response.status, heard, ended, close: () => stop.abort() };
}

/** The lines of the failure log in what a server printed. */
export const failures = (stderr) => [...stderr.matchAll(/^\{.*\}$/gm)].map(([line]) => JSON.parse(line));
