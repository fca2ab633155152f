import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import { KEY_HEADER } from '../messages.js';
import type { Reloader } from '../reloader.js';
import { endToEnd, type Exchange, open } from './exchange.js';
import { Sessions } from './sessions.js';
import { Streams } from './streams.js';

export type Forward = (request: IncomingMessage, response: ServerResponse, forPage: boolean) => Promise<void>;

/** The requests that are made again are all far smaller. */
const MAX_KEPT_BYTES = 256 * 1024;

function unavailable(response: ServerResponse, message: string): void {
  if (response.headersSent) return;
  const body = JSON.stringify({ jsonrpc: '2.0', id: null, error: { code: -32603, message } });
  response.writeHead(503, { 'content-type': 'application/json', 'retry-after': '1' }).end(body);
}

function keepBody(request: IncomingMessage, exchange: Exchange): void {
  const chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => (size += chunk.length) <= MAX_KEPT_BYTES && chunks.push(chunk));
  request.on('end', () => size <= MAX_KEPT_BYTES && (exchange.body = Buffer.concat(chunks)));
}

/** Hands requests to the version that is serving. That is a whole server, so it answers exactly as `serve` would. */
export function createForward(reloader: Reloader): Forward {
  const sessions = new Sessions();
  const streams = new Streams(sessions);
  reloader.on('loaded', ({ port, version }) => void streams.moveTo(port).then(() => version.announce()));

  return async (request, response, forPage) => {
    const { serving } = reloader;
    if (!serving) return unavailable(response, 'The project has not loaded. class2mcp dev shows why.');
    const [port, more] = forPage ? [serving.pagePort, { [KEY_HEADER]: serving.version.key }] : [serving.port];
    const exchange: Exchange = { method: request.method, path: request.url, headers: { ...request.headers, ...more } };
    const upstream = open(port, { ...exchange, headers: await sessions.headersFor(port, exchange.headers) });
    upstream.on('error', () => unavailable(response, "The project's process ended before it answered."));
    response.on('close', () => response.writableFinished || upstream.destroy());
    upstream.on('response', (answer) => {
      const headers = endToEnd(sessions.answered(port, exchange, answer));
      const waits = request.method === 'GET' && request.headers.accept?.includes('text/event-stream');
      if (waits && answer.statusCode === 405) return (answer.resume(), streams.provide(response));
      response.writeHead(answer.statusCode!, headers);
      const listens = waits || request.headers['mcp-method'] === 'subscriptions/listen';
      if (listens && headers['content-type']?.startsWith('text/event-stream'))
        streams.relay(exchange, answer, response);
      else pipeline(answer, response, () => request.unpipe(upstream).resume());
    });
    keepBody(request, exchange);
    request.pipe(upstream);
  };
}
