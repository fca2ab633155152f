// Turns the web response of the SDK, or of an extra route, into an answer of ours.
import { isRecord } from '../../api/json.js';
import { wellFormedJson } from '../../call/results/well-formed.js';
import type { Hold } from '../limits/hold.js';
import { BYTES_PER_CHARACTER } from '../limits/message-cost.js';
import type { HttpResponse, Sink, StreamReply } from './request.js';

const DATA = /^data: (.+)$/gm;

function headersOf(response: Response): Record<string, string> {
  const { connection: _, ...headers } = Object.fromEntries(response.headers);
  return headers;
}

async function pump(reader: ReadableStreamDefaultReader<Uint8Array>, sink: Sink): Promise<void> {
  try {
    for (let read = await reader.read(); !read.done; read = await reader.read()) sink.write(read.value);
    sink.end();
  } catch {
    sink.abort();
  }
}

/** Any response, as it is. */
export function passOn(response: Response): HttpResponse {
  const { status, body } = response;
  const headers = headersOf(response);
  if (!body) return { status, headers };
  return {
    status,
    headers,
    open(sink) {
      const reader = body.getReader();
      void pump(reader, sink);
      return () => void reader.cancel().catch(() => {});
    },
  };
}

/** The SDK writes each event as one chunk. */
function wellFormedEvent(chunk: string | Uint8Array): string | Uint8Array {
  const bytes = typeof chunk === 'string' ? chunk : Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
  return bytes.includes('\\ud') ? wellFormedJson(bytes.toString()) : chunk;
}

/** The SDK writes `id: null` where it read no id, which the protocol's schema does not allow. */
function withoutNullId(json: string): string {
  const { id, ...rest } = JSON.parse(json) as Record<string, unknown>;
  return id === null ? JSON.stringify(rest) : json;
}

/** A response of the SDK, with nothing in it that a strict client would refuse. */
export async function answerOfSdk(response: Response): Promise<HttpResponse> {
  if (response.headers.get('content-type') === 'application/json') {
    const json = wellFormedJson(await response.text());
    return { status: response.status, headers: headersOf(response), body: response.ok ? json : withoutNullId(json) };
  }
  const answer = passOn(response);
  if (!('open' in answer)) return answer;
  const open: StreamReply['open'] = (sink) =>
    answer.open({
      write: (chunk) => sink.write(wellFormedEvent(chunk)),
      end: () => sink.end(),
      abort: () => sink.abort(),
    });
  return { ...answer, open };
}

/** Whether a 2025 client takes JSON, and has not asked for streams. With no `Accept` it takes anything. */
export const acceptsOnlyJson = (accept: string | null | undefined): boolean =>
  !accept || (!accept.includes('text/event-stream') && /application\/(?:json|\*)|\*\/\*/i.test(accept));

/** The responses in a stream as one JSON answer, for a client that reads no streams. Its notifications are left out. */
export function gatherAsJson(stream: StreamReply, isBatch: boolean, hold: Hold): Promise<HttpResponse> {
  const responses: string[] = [];
  return new Promise((resolve) => {
    const end = (): void => {
      const headers = { ...stream.headers, 'content-type': 'application/json' };
      // A request that was cancelled has no response.
      if (responses.length === 0) return resolve({ status: 202, headers: {} });
      resolve({ status: stream.status, headers, body: isBatch ? `[${responses.join(',')}]` : responses[0] });
    };
    const write: Sink['write'] = (chunk) => {
      for (const [, json] of Buffer.from(chunk).toString().matchAll(DATA)) {
        const message: unknown = JSON.parse(json!);
        if (!isRecord(message) || 'method' in message) continue;
        responses.push(json!);
        if (isBatch) hold.resize(hold.bytes + json!.length * BYTES_PER_CHARACTER);
      }
    };
    stream.open({ write, end, abort: end });
  });
}
