import { isRecord } from '@class2mcp/core/internal';
import { type ServedApp, UriTemplate } from '@class2mcp/core/internal/run';
import type { PageMessage, PageRequest } from '../../../page/src/model.js';

const REVISION = '2026-07-28';
const META = {
  'io.modelcontextprotocol/protocolVersion': REVISION,
  'io.modelcontextprotocol/clientCapabilities': {
    elicitation: { form: {}, url: {} },
    sampling: {},
    roots: {},
    extensions: { 'io.modelcontextprotocol/tasks': {} },
  },
  'io.modelcontextprotocol/logLevel': 'debug',
  progressToken: 1,
};

export interface PageApps {
  /** What clients reach. */
  served: ServedApp;
  /** The same tools with errors unmasked, for whoever started the process. */
  owned: ServedApp;
}

interface Message {
  jsonrpc: '2.0';
  id: number;
  method: string;
  params: Record<string, unknown>;
}

type Tell = (message: PageMessage) => void;

function messageFor({ method, params, variables = {} }: PageRequest): Message {
  const uri = typeof params.uri === 'string' ? new UriTemplate(params.uri).expand(variables) : undefined;
  return { jsonrpc: '2.0', id: 1, method, params: { ...params, ...(uri && { uri }), _meta: META } };
}

async function asOwner(app: ServedApp, message: Message, signal: AbortSignal, tell: Tell): Promise<void> {
  const transport = app.connect();
  transport.onmessage = (answer) => tell(answer as PageMessage);
  signal.addEventListener('abort', () => void transport.close());
  await transport.start();
  await transport.send(message);
}

function headerValue(value: unknown): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  return /^[!-<>-~]+$/.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** The arguments that the protocol has a client repeat as headers. */
function mirrored(schema: unknown, value: unknown): [string, string][] {
  if (!isRecord(schema) || value === undefined || value === null) return [];
  const name = schema['x-mcp-header'];
  if (typeof name === 'string') return [[`mcp-param-${name}`, headerValue(value)]];
  const properties = Object.entries(isRecord(schema.properties) && isRecord(value) ? schema.properties : {});
  return properties.flatMap(([key, property]) => mirrored(property, (value as Record<string, unknown>)[key]));
}

/** The answer in a body that is no stream. OAuth refuses in a form of its own. */
async function messageIn(response: Response): Promise<PageMessage> {
  const text = await response.text();
  const value: unknown = response.headers.get('content-type')?.includes('json') && JSON.parse(text);
  if (isRecord(value) && value.jsonrpc) return value;
  const why = isRecord(value) && typeof value.error_description === 'string' ? value.error_description : text;
  return { error: { message: `HTTP ${response.status}: ${why}` } };
}

async function asCaller(apps: PageApps, request: PageRequest, signal: AbortSignal, tell: Tell): Promise<void> {
  const message = messageFor(request);
  const { name, uri, taskId, arguments: args } = message.params;
  const headers = new Headers([
    ['content-type', 'application/json'],
    ['accept', 'application/json, text/event-stream'],
    ['mcp-protocol-version', REVISION],
    ['mcp-method', message.method],
    ['mcp-name', headerValue(name ?? uri ?? taskId)],
    ...mirrored(apps.owned.tools.find((tool) => tool.name === name)?.inputSchema, args),
  ]);
  for (const [header, value] of new Headers(request.headers)) headers.set(header, value);
  const body = JSON.stringify(message);
  const response = await apps.served.fetch(
    new Request('http://127.0.0.1/mcp', { method: 'POST', headers, body, signal }),
  );
  if (!response.headers.get('content-type')?.startsWith('text/event-stream')) {
    return tell(await messageIn(response));
  }
  let pending = '';
  for await (const chunk of response.body!.pipeThrough(new TextDecoderStream())) {
    const lines = (pending + chunk).split('\n');
    pending = lines.pop()!;
    for (const line of lines)
      if (line.startsWith('data: {')) tell(JSON.parse(line.slice('data: '.length)) as PageMessage);
  }
}

/** Runs one round of a call for the page. */
export function runForPage(apps: PageApps, request: PageRequest, signal: AbortSignal, tell: Tell): Promise<void> {
  if (request.headers.length > 0) return asCaller(apps, request, signal, tell);
  return asOwner(apps.owned, messageFor(request), signal, tell);
}
