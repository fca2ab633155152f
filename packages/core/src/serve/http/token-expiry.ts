import type { AuthInfo } from '@modelcontextprotocol/server';
import { type HttpResponse, type HttpRequest, isWeb } from './request.js';

// A longer delay makes a timer fire at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** A stream of notices has no end of its own, so it ends with the token. The client opens another with a new one. */
export function untilTokenExpires(
  answer: HttpResponse,
  request: HttpRequest,
  auth: AuthInfo | undefined,
): HttpResponse {
  if (auth?.expiresAt === undefined || !isWeb(answer) || !answer.body) return answer;
  const delay = Math.min(auth.expiresAt * 1000 - Date.now(), LONGEST_TIMER_MS);
  let timer: NodeJS.Timeout | undefined;
  const timed = new TransformStream({
    start: (controller) => void (timer = setTimeout(() => controller.terminate(), delay).unref()),
    flush: () => clearTimeout(timer),
  });
  request.onGone(() => clearTimeout(timer));
  return new Response(answer.body.pipeThrough(timed), answer);
}
