import type { IncomingMessage, ServerResponse } from 'node:http';
import { discardNodeBody, readNodeBody } from '../limits/http-body.js';
import { messageTooLarge, type ResolvedLimits } from '../limits/limits.js';
import { asStream, Delivery, type DeliveryOptions, releaseSoon, SLICE_BYTES } from './delivery.js';
import { type HostRequest, pathOf } from './paths.js';
import { abandon, type HttpResponse, type HttpRequest, isStream, limitsForStrangers, webRequestOf } from './request.js';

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

/** By socket, the listeners of pipelined responses that wait behind another. Node never tells those of a hang-up. */
const queued = new WeakMap<object, Set<() => void>>();

const isGone = (response: ServerResponse): boolean =>
  response.destroyed || (response.socket === null && response.req.socket?.destroyed);

/** Calls `listener` once the response has been sent, or its caller has gone. */
function onClose(response: ServerResponse, listener: () => void): void {
  if (isGone(response)) return queueMicrotask(listener);
  response.on('close', listener);
  const socket = response.socket === null ? response.req.socket : undefined;
  if (!socket) return;
  if (!queued.has(socket)) {
    queued.set(socket, new Set());
    socket.once('close', () => queued.get(socket)!.forEach((waiting) => waiting()));
  }
  queued.get(socket)!.add(listener);
  response.once('socket', () => queued.get(socket)!.delete(listener));
}

export function fromNode(
  request: HostRequest,
  response: ServerResponse,
  defaults: ResolvedLimits,
  parsedBody: unknown = request.body,
): HttpRequest {
  const { method = 'GET', headers } = request;
  const url = request.originalUrl ?? request.url ?? '/';
  const host = headers.host ?? (headers[':authority'] as string | undefined);
  const incoming: HttpRequest = {
    method,
    path: pathOf(url),
    peer: request.socket?.remoteAddress,
    hold: undefined,
    header: (name) => (name === 'host' ? host : (headers[name] as string | undefined)),
    headers: () => headersOf(request),
    body: (limits = limitsForStrangers(defaults)) =>
      request.readableEnded && headers['content-length'] !== '0'
        ? Promise.resolve().then(() => parsedByHost(request, parsedBody, limits))
        : readNodeBody(request, limits, incoming.hold),
    discardBody: () => discardNodeBody(request),
    web: (accept) => webRequestOf(incoming, new URL(url, `http://${host}`), accept),
    onGone: (listener) => onClose(response, () => response.writableEnded || listener()),
  };
  return incoming;
}

function deliveryTo(response: ServerResponse, options: DeliveryOptions): Delivery {
  const delivery: Delivery = new Delivery(
    {
      write(chunk) {
        const hasRoom = response.write(chunk);
        // Express's compression holds an event back until it is told not to.
        (response as { flush?(): void }).flush?.();
        return hasRoom;
      },
      end() {
        response.end();
        if (response.writableFinished) delivery.closed();
        else delivery.behind(response.writableLength);
      },
      // A pipelined response that waits has no socket of its own to destroy.
      destroy: () => void (response.socket === null ? response.req.socket : response)?.destroy(),
    },
    options,
  );
  onClose(response, () => delivery.closed());
  response.on('drain', () => delivery.drained());
  return delivery;
}

/** Releases `options.hold` once the answer has left, or can no longer. */
export function sendToNode(answer: HttpResponse, response: ServerResponse, options: DeliveryOptions): void {
  // The host may have answered meanwhile, as a time-out middleware does.
  if (response.headersSent || isGone(response)) {
    abandon(answer);
    return releaseSoon(options.hold);
  }
  if (isStream(answer) || (answer.body?.length ?? 0) > SLICE_BYTES) {
    const stream = isStream(answer) ? answer : asStream(answer);
    response.writeHead(stream.status, stream.headers);
    deliveryTo(response, options).start(stream);
    // A stream may have nothing to say yet, and its client waits for the headers.
    if (!response.writableEnded) response.flushHeaders();
    return;
  }
  const { status, headers, body } = answer;
  response.writeHead(status, body === undefined ? headers : { 'content-length': Buffer.byteLength(body), ...headers });
  response.end(body);
  if (response.writableFinished) options.hold?.release();
  else deliveryTo(response, options).behind(response.writableLength);
}
