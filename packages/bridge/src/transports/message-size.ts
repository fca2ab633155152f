/** The most that a server may send in one message, over any transport. */
export const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

export class TooLarge extends Error {
  constructor() {
    super(`The server sent a message of over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`);
  }
}

/** The response with each chunk of its body put through `pass`. If that throws, the connection is closed. */
export function readThrough(response: Response, pass: (chunk: Uint8Array) => Uint8Array): Response {
  if (!response.body) return response;
  const reader = response.body.getReader();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      try {
        for (let next = await reader.read(); !next.done; next = await reader.read()) {
          const passed = pass(next.value as Uint8Array);
          if (passed.length > 0) return controller.enqueue(passed);
        }
        controller.close();
      } catch (error) {
        reader.cancel().catch(() => {});
        throw error;
      }
    },
    cancel: (reason) => reader.cancel(reason),
  });
  return new Response(body, response);
}

/** A response whose body fails with `TooLarge` once it is past the limit. */
export function capped(response: Response): Response {
  const { headers } = response;
  const declared = headers.has('content-encoding') ? null : headers.get('content-length');
  if (declared !== null && Number(declared) <= MAX_MESSAGE_BYTES) return response;
  let size = 0;
  return readThrough(response, (chunk) => {
    if ((size += chunk.length) > MAX_MESSAGE_BYTES) throw new TooLarge();
    return chunk;
  });
}
