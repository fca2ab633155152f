// Reads a server's events before the SDK does. The SDK sets no limit on an event, drops one that holds a batch, and
// does not say on which request's stream a question came.
import { isRecord } from '@class2mcp/core/internal';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { MAX_MESSAGE_BYTES, readThrough, TooLarge } from './message-size.js';
import { parseAnswer } from './parse-answer.js';

/** The key, in a question's `_meta`, of the id of the request on whose stream it came. */
export const RAISED_BY = 'class2mcp/raisedBy';

/** A batch, a long number or a question. Any other event is passed on unread. */
const NEEDS_READING = /^\s*\[|\d{16}|"(?:elicitation|sampling)\\?\/create/;

/** The JSON text of each message in an event. `request` is the body of the POST that the stream answers. */
function messagesIn(data: string, request: unknown): string[] {
  if (!NEEDS_READING.test(data)) return [data];
  try {
    return [parseAnswer(data)].flat().map((message) => {
      if (typeof request === 'string' && isRecord(message) && 'id' in message && isRecord(message.params)) {
        const { id } = JSON.parse(request) as { id?: unknown };
        message.params._meta = { ...(message.params._meta as object), [RAISED_BY]: id };
      }
      return JSON.stringify(message);
    });
  } catch {
    return [data];
  }
}

function textOf({ id, event, data }: EventSourceMessage): string {
  const fields = `${id === undefined ? '' : `id: ${id}\n`}${event ? `event: ${event}\n` : ''}`;
  return `${fields}data: ${data.replaceAll('\n', '\ndata: ')}\n\n`;
}

export function readEvents(response: Response, request: unknown, onTooLarge: (error: TooLarge) => void): Response {
  const decoder = new TextDecoder();
  let ready = '';
  const parser = createParser({
    maxBufferSize: MAX_MESSAGE_BYTES,
    onEvent(event) {
      for (const data of messagesIn(event.data, request)) ready += textOf({ ...event, data });
    },
    onRetry: (ms) => void (ready += `retry: ${ms}\n\n`),
    onError({ type }) {
      if (type !== 'max-buffer-size-exceeded') return;
      const error = new TooLarge();
      onTooLarge(error);
      throw error;
    },
  });
  return readThrough(response, (chunk) => {
    parser.feed(decoder.decode(chunk, { stream: true }));
    const passed = Buffer.from(ready);
    ready = '';
    return passed;
  });
}
