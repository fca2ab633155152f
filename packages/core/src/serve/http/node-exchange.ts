import type { IncomingMessage, ServerResponse } from 'node:http';
import { readNodeBody } from '../limits/http-body.js';
import { messageTooLarge, type ResolvedLimits } from '../limits/limits.js';
import { type HostRequest, pathOf } from './paths.js';
import { type HttpResponse, type HttpRequest, isWeb } from './request.js';

/** How much of a stream may wait for a caller who does not read it. */
const MAX_BACKLOG_BYTES = 16 * 2 ** 20;

function parsedByHost(request: HostRequest, body: unknown, limits: ResolvedLimits): string | { parsed: unknown } {
  if (body === undefined) {
    throw new Error(
      'The request body was read before nodeHandler got it. Mount nodeHandler before the body parser, or pass the parsed body as its third argument.',
    );
  }
  const text = typeof body === 'string' || Buffer.isBuffer(body) ? body.toString() : undefined;
  const { 'content-length': declared, 'content-encoding': encoding } = request.headers;
  const bytes = declared && !encoding ? Number(declared) : Buffer.byteLength(text ?? JSON.stringify(body));
  if (bytes > limits.maxMessageBytes) throw messageTooLarge(limits);
  return text ?? { parsed: body };
}

function headersOf({ headers }: IncomingMessage): Headers {
  const made = new Headers();
  for (const [name, values = []] of Object.entries(headers)) {
    if (!name.startsWith(':')) for (const value of [values].flat()) made.append(name, value);
  }
  return made;
}

export function fromNode(
  request: HostRequest,
  response: ServerResponse,
  limits: ResolvedLimits,
  parsedBody: unknown = request.body,
): HttpRequest {
  const { method = 'GET', headers } = request;
  const url = request.originalUrl ?? request.url ?? '/';
  const host = headers.host ?? (headers[':authority'] as string | undefined);
  const onGone = (listener: () => void): void => {
    if (response.destroyed) queueMicrotask(listener);
    else response.on('close', () => response.writableEnded || listener());
  };
  return {
    method,
    path: pathOf(url),
    peer: request.socket?.remoteAddress,
    header: (name) => (name === 'host' ? host : (headers[name] as string | undefined)),
    headers: () => headersOf(request),
    body: async () =>
      request.readableEnded && headers['content-length'] !== '0'
        ? parsedByHost(request, parsedBody, limits)
        : readNodeBody(request, limits),
    web() {
      const gone = new AbortController();
      const web = new Request(new URL(url, `http://${host}`), {
        method,
        headers: headersOf(request),
        signal: gone.signal,
      });
      // A request's signal follows the one it was given only for as long as something holds the request.
      onGone(() => gone.abort(new DOMException(`The caller of ${web.url} has gone.`, 'AbortError')));
      return web;
    },
    onGone,
  };
}

async function pipe(body: ReadableStream<Uint8Array>, response: ServerResponse): Promise<void> {
  const reader = body.getReader();
  const cancel = (): void => void reader.cancel().catch(() => {});
  if (response.destroyed) return cancel();
  response.once('close', cancel);
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      response.write(read.value);
      // Express's compression holds an event back until it is told not to.
      (response as { flush?(): void }).flush?.();
      if (response.writableLength > MAX_BACKLOG_BYTES + read.value.length)
        throw new Error('The caller stopped reading.');
    }
    response.end();
  } catch {
    response.destroy();
  }
}

export function sendToNode(answer: HttpResponse, response: ServerResponse): void {
  // The host answered meanwhile, as a time-out middleware does.
  if (response.headersSent) return void (isWeb(answer) && answer.body?.cancel().catch(() => {}));
  if (!isWeb(answer)) {
    const { status, headers, body } = answer;
    const all = body === undefined ? headers : { 'content-length': Buffer.byteLength(body), ...headers };
    return void response.writeHead(status, all).end(body);
  }
  const { connection: _, ...headers } = Object.fromEntries(answer.headers);
  response.writeHead(answer.status, headers);
  if (!answer.body) return void response.end();
  if (headers['content-type']?.startsWith('text/event-stream')) response.flushHeaders();
  void pipe(answer.body, response);
}
