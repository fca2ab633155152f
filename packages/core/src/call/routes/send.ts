import { type IncomingHttpHeaders, request, type RequestOptions } from 'node:http';
import { ToolError } from '../../api/errors/tool-error.js';

export interface RouteResponse {
  status: number;
  headers: IncomingHttpHeaders;
  body: Buffer;
  /** The body went past the limit, and the rest of it was not read. */
  cut: boolean;
}

export interface Outgoing {
  options: RequestOptions;
  body: string | Buffer | undefined;
  signal: AbortSignal;
  maxBytes: number;
  /** What the application is called in an error. */
  name: string;
}

const NEVER_SENT =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|EPROTO)$|CERT|TLS|SSL|SIGNATURE/;

function failureOf(cause: NodeJS.ErrnoException, name: string): ToolError {
  const { code = 'no answer' } = cause;
  const message = NEVER_SENT.test(code)
    ? `Could not reach ${name} (${code}). The request was not sent.`
    : `The connection to ${name} ended before a whole response came (${code}). The route may have run.`;
  return new ToolError(message, { cause });
}

/** One request and its response. Rejects with the signal's reason if that aborts, and hangs up on the application. */
export function sendRequest(outgoing: Outgoing): Promise<RouteResponse> {
  const { options, body, signal, maxBytes, name } = outgoing;
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const sent = request(options);
    let settled = false;
    const settle = (finish: () => void): void => {
      if (settled) return;
      settled = true;
      signal.removeEventListener('abort', abort);
      finish();
    };
    const abort = (): void => {
      settle(() => reject(signal.reason));
      sent.destroy();
    };
    signal.addEventListener('abort', abort);

    sent.on('error', (error: NodeJS.ErrnoException) => {
      // The application may close an idle connection just as we take it. Only a read is safe to send again.
      const stale = sent.reusedSocket && error.code === 'ECONNRESET' && options.method === 'GET';
      settle(() => (stale ? resolve(sendRequest(outgoing)) : reject(failureOf(error, name))));
    });
    sent.on('response', (response) => {
      const chunks: Buffer[] = [];
      let size = 0;
      const answer = (cut: boolean): void =>
        settle(() =>
          resolve({ status: response.statusCode!, headers: response.headers, body: Buffer.concat(chunks), cut }),
        );
      response.on('data', (chunk: Buffer) => {
        if (settled) return;
        chunks.push(chunk);
        if ((size += chunk.length) <= maxBytes) return;
        answer(true);
        sent.destroy();
      });
      response.on('end', () => answer(false));
      response.on('error', (error) => settle(() => reject(failureOf(error, name))));
    });
    sent.end(body);
  });
}
