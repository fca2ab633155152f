import { type ClientRequest, type IncomingHttpHeaders, type IncomingMessage, request } from 'node:http';

/** A client's request, kept so that it can be made again of a later version. */
export interface Exchange {
  method?: string;
  path?: string;
  headers: IncomingHttpHeaders;
  body?: Buffer;
}

const HOP_BY_HOP = new Set(['connection', 'keep-alive', 'transfer-encoding', 'upgrade', 'expect']);

export function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(
    Object.entries(headers).filter(([name, value]) => !HOP_BY_HOP.has(name) && value !== undefined),
  );
}

export function open(port: number, { method, path, headers }: Exchange, signal?: AbortSignal): ClientRequest {
  return request({ host: '127.0.0.1', port, method, path, headers: endToEnd(headers), signal });
}

export function repeat(port: number, exchange: Exchange, signal?: AbortSignal): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    open(port, exchange, signal).on('response', resolve).on('error', reject).end(exchange.body);
  });
}
