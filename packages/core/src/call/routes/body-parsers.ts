// Asks the middleware of body-parser what it makes of a body, since its options cannot be read.
import { Readable } from 'node:stream';

type Middleware = (request: object, response: object, next: (error?: unknown) => void) => void;

const PARSERS = ['jsonParser', 'urlencodedParser', 'textParser', 'rawParser'];

/** What the first parser to take the body makes of it. No other middleware is run. */
export async function parseBodyWith(middleware: unknown[], mediaType: string, text: string): Promise<unknown> {
  const parsers = middleware.filter(
    (each): each is Middleware => typeof each === 'function' && PARSERS.includes(each.name),
  );
  const headers = { 'content-type': mediaType, 'content-length': String(Buffer.byteLength(text)) };
  for (const parser of parsers) {
    const request: Readable & { body?: unknown } = Readable.from([Buffer.from(text)]);
    Object.assign(request, { headers, method: 'POST', url: '/', originalUrl: '/' });
    const error = await new Promise((next) => parser(request, {}, next)).catch((thrown: unknown) => thrown);
    if (request.readableDidRead) return error ? undefined : request.body;
  }
  return undefined;
}
