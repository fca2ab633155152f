// Reads a request's body within the limits on its size and its pace.
import type { IncomingMessage } from 'node:http';
import type { Hold } from './hold.js';
import { Busy, LimitExceeded, messageTooLarge, type ResolvedLimits } from './limits.js';
import { watchTransfer } from './transfer.js';

const DISCARD_MS = 10_000;
const WAIT_BEFORE_CLOSING_MS = 1000;
/** The object around a chunk, which a caller can make as short as one byte. */
const CHUNK_BYTES = 256;
/** About a network packet. A body that comes in smaller parts is being held back. */
const LONG_CHUNK = 1024;

interface Intake {
  add(this: void, chunk: Buffer): void;
  /** The text of all that was added. */
  finish(): string;
}

function decode(chunks: Buffer[]): string {
  const text = (chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks)).toString();
  return text.charCodeAt(0) === 0xfeff ? text.slice(1) : text;
}

/** Gathers a body that is still arriving. After `refuse`, it has let go of it and takes no more. */
function createIntake(limits: ResolvedLimits, hold: Hold | undefined, refuse: (why: LimitExceeded) => void): Intake {
  let chunks: Buffer[] | undefined = [];
  let bytes = 0;
  const stop = (why: LimitExceeded): void => {
    chunks = undefined;
    transfer.stop();
    refuse(why);
  };
  const transfer = watchTransfer(limits, hold, (why) =>
    stop(why === 'dropped' ? new Busy('maxHeldBytes') : new LimitExceeded('timeoutMs', 'The body came too slowly.')),
  );
  return {
    add(chunk) {
      if (!chunks) return;
      if ((bytes += chunk.length) > limits.maxMessageBytes) return stop(messageTooLarge(limits));
      chunks.push(chunk);
      transfer.moved(chunk.length);
      if (hold && chunk.length >= LONG_CHUNK) hold.account.progress++;
      // A declared length has its room already. This counts a body that has none, or that comes in crumbs.
      const held = bytes + chunks.length * CHUNK_BYTES;
      if (!hold || held <= hold.bytes) return;
      if (held > hold.account.max.bytes) stop(new Busy('maxHeldBytes'));
      else hold.resize(held);
    },
    finish() {
      transfer.stop();
      return decode(chunks?.splice(0) ?? []);
    },
  };
}

/**
 * To close a socket with unread bytes resets it, and the client loses the answer. So the rest of the body is read and
 * dropped, for a while. Where the answer itself closes the socket, this waits a moment for the body's end.
 */
export function discardNodeBody(request: IncomingMessage): Promise<void> | undefined {
  if (request.complete || request.destroyed) return undefined;
  const cutOff = setTimeout(() => request.destroy(), DISCARD_MS).unref();
  request.once('close', () => clearTimeout(cutOff)).resume();
  if (request.httpVersion !== '1.0' && !/close/i.test(request.headers.connection ?? '')) return undefined;
  return new Promise((ready) => {
    setTimeout(ready, WAIT_BEFORE_CLOSING_MS).unref();
    request.once('close', ready);
  });
}

/** Resolves to `undefined` if the caller goes away first. Rejects with `LimitExceeded`: discard the rest then. */
export async function readNodeBody(
  request: IncomingMessage,
  limits: ResolvedLimits,
  hold?: Hold,
): Promise<string | undefined> {
  if (request.readableEnded) return '';
  if (request.destroyed) return undefined;
  const declared = Number(request.headers['content-length']);
  if (declared > limits.maxMessageBytes) throw messageTooLarge(limits);
  if (declared > 0 && request.readableLength === declared && request.complete) return decode([request.read()]);
  return new Promise((resolve, reject) => {
    const intake = createIntake(limits, hold, reject);
    // The listeners come off, since they would keep the text for as long as the request lasts.
    const end = (): void => {
      request.off('data', intake.add).off('end', end).off('close', end);
      const text = intake.finish();
      resolve(request.readableEnded ? text : undefined);
    };
    request.on('data', intake.add).on('end', end).on('close', end);
  });
}

/** As `discardNodeBody`, for a web request. */
export async function discardWebBody({ body }: Request, limits: ResolvedLimits): Promise<void> {
  if (!body || body.locked) return;
  const reader = body.getReader();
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
export async function readWebBody(request: Request, limits: ResolvedLimits, hold?: Hold): Promise<string | undefined> {
  if (!request.body) return '';
  if (Number(request.headers.get('content-length')) > limits.maxMessageBytes) throw messageTooLarge(limits);
  const reader = request.body.getReader();
  let refusal: LimitExceeded | undefined;
  const intake = createIntake(limits, hold, (why) => {
    refusal = why;
    // This also ends a read that is waiting.
    reader.releaseLock();
  });
  for (;;) {
    const read = await reader.read().catch(() => undefined);
    if (refusal) throw refusal;
    if (read && !read.done) {
      intake.add(Buffer.from(read.value.buffer, read.value.byteOffset, read.value.length));
      continue;
    }
    const text = intake.finish();
    return read && text;
  }
}
