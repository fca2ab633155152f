import type { AuthInfo } from '@modelcontextprotocol/server';
import { LONGEST_TIMER_MS } from '../limits/time.js';
import { type StreamReply, whenOver } from './request.js';

/** A stream of notices has no end of its own, so it ends with the token. The client opens another with a new one. */
export function untilTokenExpires(stream: StreamReply, auth: AuthInfo | undefined): StreamReply {
  const expiresAt = auth?.expiresAt;
  if (expiresAt === undefined) return stream;
  const open: StreamReply['open'] = (sink) => {
    const expire = (): void => {
      sink.end();
      cancel();
    };
    const timer = setTimeout(expire, Math.min(expiresAt * 1000 - Date.now(), LONGEST_TIMER_MS)).unref();
    const cancel = whenOver(stream, () => clearTimeout(timer)).open(sink);
    return cancel;
  };
  return { ...stream, open };
}
