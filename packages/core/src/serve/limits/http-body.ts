import type { IncomingMessage } from 'node:http';
import type { Caller } from '../access/caller.js';
import { type Reply, rpcRefusal } from '../access/reply.js';
import { logFailure } from '../telemetry/failure-log.js';
import { type LimitExceeded, messageTooLarge, type ResolvedLimits } from './limits.js';

const DISCARD_MS = 10_000;
const WAIT_BEFORE_CLOSING_MS = 1000;

/** 413 for size and 400 for depth. It writes the log line. */
export function limitReply(refusal: LimitExceeded, caller?: Caller): Reply {
  logFailure({ event: 'limit-exceeded', caller, message: refusal.message });
  return rpcRefusal(refusal.limit === 'maxMessageBytes' ? 413 : 400, refusal.message);
}

/**
 * To close a socket with unread bytes resets it, and the client loses the answer. So the rest of the body is read and
 * dropped, for a while. Where the answer itself closes the socket, `ready` waits a moment for the body's end.
 */
function discardRest(request: IncomingMessage, ready: () => void): void {
  const cutOff = setTimeout(() => request.destroy(), DISCARD_MS).unref();
  const closes = request.httpVersion === '1.0' || /close/i.test(request.headers.connection ?? '');
  const waiting = closes ? setTimeout(ready, WAIT_BEFORE_CLOSING_MS) : undefined;
  const finish = (): void => {
    clearTimeout(cutOff);
    clearTimeout(waiting);
    ready();
  };
  request.once('end', finish).once('close', finish).resume();
  if (!closes) ready();
}

function decode(chunks: Buffer[]): string {
  const text = (chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)).toString();
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/**
 * Resolves to `undefined` if the caller goes away first. Rejects with `LimitExceeded`: answer that without closing the
 * socket, and without `Connection: close`.
 */
export function readNodeBody(request: IncomingMessage, limits: ResolvedLimits): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    if (request.readableEnded) return resolve('');
    if (request.destroyed) return resolve(undefined);
    const refuse = (): void => discardRest(request, () => reject(messageTooLarge(limits)));
    const declared = Number(request.headers['content-length']);
    if (declared > limits.maxMessageBytes) return refuse();
    if (declared > 0 && request.readableLength === declared && request.complete)
      return resolve(decode([request.read()]));

    const chunks: Buffer[] = [];
    let bytes = 0;
    const onEnd = (): void => resolve(decode(chunks.splice(0)));
    const onClose = (): void => (request.readableEnded ? undefined : resolve(undefined));
    const onData = (chunk: Buffer): void => {
      bytes += chunk.length;
      if (bytes <= limits.maxMessageBytes) return void chunks.push(chunk);
      chunks.length = 0;
      request.off('data', onData).off('end', onEnd).off('close', onClose);
      refuse();
    };
    request.on('data', onData).on('end', onEnd).on('close', onClose);
  });
}

async function discardStream(reader: ReadableStreamDefaultReader<Uint8Array>, limits: ResolvedLimits): Promise<void> {
  // Bounded by size as well as time, because a stream in memory never yields to a timer.
  let allowance = Math.max(16 * limits.maxMessageBytes, 2 ** 26);
  const cutOff = setTimeout(() => void reader.cancel().catch(() => {}), DISCARD_MS).unref();
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      if ((allowance -= read.value.length) < 0) await reader.cancel();
    }
  } catch {
    // The caller has gone, and has been refused already.
  } finally {
    clearTimeout(cutOff);
  }
}

/** As `readNodeBody`, for a web request. */
export async function readWebBody(request: Request, limits: ResolvedLimits): Promise<string | undefined> {
  if (!request.body) return '';
  const reader = request.body.getReader();
  const chunks: Buffer[] = [];
  let room = Number(request.headers.get('content-length')) > limits.maxMessageBytes ? -1 : limits.maxMessageBytes;
  while (room >= 0) {
    const read = await reader.read().catch(() => undefined);
    if (!read) return undefined;
    if (read.done) return decode(chunks);
    room -= read.value.length;
    chunks.push(Buffer.from(read.value.buffer, read.value.byteOffset, read.value.length));
  }
  void discardStream(reader, limits);
  throw messageTooLarge(limits);
}
