import { discardWebBody, readWebBody } from '../limits/http-body.js';
import type { ResolvedLimits } from '../limits/limits.js';
import { asStream, Delivery, type DeliveryOptions, releaseSoon, SLICE_BYTES } from './delivery.js';
import { type HttpResponse, type HttpRequest, isStream, limitsForStrangers, webRequestOf } from './request.js';

/** An answer this short is handed to the host whole, and counts as sent. */
const SHORT_BYTES = SLICE_BYTES / 8;

export function fromWeb(request: Request, defaults: ResolvedLimits): HttpRequest {
  const url = new URL(request.url);
  const incoming: HttpRequest = {
    method: request.method,
    path: url.pathname,
    header: (name) => request.headers.get(name) ?? (name === 'host' ? url.host : undefined),
    headers: () => request.headers,
    body: (limits = limitsForStrangers(defaults)) => readWebBody(request, limits, incoming.hold),
    discardBody: () => void discardWebBody(request, defaults),
    web: (accept) => (accept ? webRequestOf(incoming, url, accept) : request),
    onGone(listener) {
      if (request.signal.aborted) queueMicrotask(listener);
      else request.signal.addEventListener('abort', listener);
    },
  };
  return incoming;
}

/** Releases `options.hold` once the host has read the answer, or no longer will. */
export function toWeb(answer: HttpResponse, request: HttpRequest, options: DeliveryOptions): Response {
  if (!isStream(answer) && (answer.body?.length ?? 0) <= SHORT_BYTES) {
    if (answer.status === 499) releaseSoon(options.hold);
    else options.hold?.release();
    return new Response(answer.body, answer);
  }
  const stream = isStream(answer) ? answer : asStream(answer);
  let delivery: Delivery;
  const body = new ReadableStream<Uint8Array>(
    {
      start(controller) {
        const outlet = {
          write(chunk: string | Uint8Array): boolean {
            controller.enqueue(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
            return controller.desiredSize! > 0;
          },
          end(): void {
            controller.close();
            delivery.closed();
          },
          destroy: () => controller.error(new Error('The answer was cut off.')),
        };
        delivery = new Delivery(outlet, options);
        delivery.start(stream);
      },
      pull: () => delivery.drained(),
      cancel: () => delivery.closed(),
    },
    new ByteLengthQueuingStrategy({ highWaterMark: SHORT_BYTES }),
  );
  request.onGone(() => delivery.abort());
  return new Response(body, stream);
}
