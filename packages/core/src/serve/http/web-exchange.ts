import { readWebBody } from '../limits/http-body.js';
import type { ResolvedLimits } from '../limits/limits.js';
import { type HttpResponse, type HttpRequest, isWeb } from './request.js';

export function fromWeb(request: Request, limits: ResolvedLimits): HttpRequest {
  const { host, pathname } = new URL(request.url);
  return {
    method: request.method,
    path: pathname,
    header: (name) => request.headers.get(name) ?? (name === 'host' ? host : undefined),
    headers: () => request.headers,
    body: () => readWebBody(request, limits),
    web: () => request,
    onGone(listener) {
      if (request.signal.aborted) queueMicrotask(listener);
      else request.signal.addEventListener('abort', listener);
    },
  };
}

export const toWeb = (answer: HttpResponse): Response =>
  isWeb(answer) ? answer : new Response(answer.body, { status: answer.status, headers: answer.headers });
