// An application over a registry that is written by hand, for tests of the serving code alone.
import { createApp, emptyRegistry } from '@class2mcp/core/internal/run';
import { connectHttp, MODERN } from '../../../../test/support/clients.js';
import { onCleanup } from '../../../../test/support/lifetime.js';
import { wrapAsResult } from '../../dist/schema/portable.js';

export const say = (text) => ({ content: [{ type: 'text', text }] });
export const json = (value) => ({ ...say(JSON.stringify(value)), structuredContent: value });
export const nextOf = (result) => result._meta?.['class2mcp/next']?.id;

/** `run(args, context, era)` gives the MCP result. */
export function tool(run, { input = {}, output, ...more } = {}) {
  const outputFor = (era) => (era === 'legacy' && output.type !== 'object' ? wrapAsResult(output) : output);
  return (name) => ({
    kind: 'tool',
    name,
    talks: true,
    definition: (era) => ({
      name,
      inputSchema: { type: 'object', properties: input },
      ...(output && { outputSchema: outputFor(era) }),
    }),
    accept: (args) => ({ arguments: args, run: (context, era) => run(args, context, era) }),
    ...more,
  });
}

export function open(tools, options, more) {
  const operations = new Map(Object.entries(tools).map(([name, make]) => [name, make(name)]));
  const app = createApp(
    { ...emptyRegistry(), tools: operations, ...more },
    { name: 'shop', version: '1.0.0', ...options },
  );
  onCleanup(app.close);
  return app;
}

/** A token is a name, and then its scopes: `ann+boss`. */
export function authOf(token) {
  const [sub, ...scopes] = token.split('+');
  return { token, clientId: 'key', scopes, extra: { sub } };
}
export const AUTH = { issuer: 'https://login.example', resource: 'https://shop.example/mcp', verify: authOf };
export const bearer = (token) => ({ authorization: `Bearer ${token}` });

export const clientOf = async (app, options) => connectHttp((await app.listen({ port: 0 })).url, options);

/** Every answer to a call, following `get_result` to the end. */
export async function allAnswers(call, name, args) {
  const answers = [await call(name, args)];
  while (nextOf(answers.at(-1))) answers.push(await call('get_result', { id: nextOf(answers.at(-1)) }));
  return answers;
}

const TASKS = { extensions: { 'io.modelcontextprotocol/tasks': {} }, elicitation: {} };

/** Sends single requests as a client that declares the tasks extension, and gives each JSON-RPC response. */
export function taskClient(url, headers, capabilities = TASKS) {
  return async (method, params) => {
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': MODERN,
      'io.modelcontextprotocol/clientCapabilities': capabilities,
    };
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': MODERN,
        'mcp-method': method,
        'mcp-name': params.name ?? params.taskId,
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } }),
    });
    return JSON.parse(
      (await response.text())
        .trim()
        .split('\n')
        .at(-1)
        .replace(/^data: /, ''),
    );
  };
}

/** Keeps the log of refused calls out of the test report. */
export function quietly() {
  beforeEach(() => void (process.stderr.write = () => true));
  afterEach(() => delete process.stderr.write);
}
