import type { JSONRPCRequest, Server, Transport } from '@modelcontextprotocol/server';

/**
 * The way into a connected server for a message that is known to be a request. Its `onmessage` would first try the
 * schemas of a result and of an error, and a zod parse that fails costs more than a whole call. All that the SDK checks
 * of a request comes after that. `_onrequest` is private, so a release without it gets `onmessage`.
 */
export function requestEntry(server: Server, transport: Transport): (request: JSONRPCRequest) => void {
  const { _onrequest: enter } = server as unknown as { _onrequest?: (request: JSONRPCRequest) => void };
  return typeof enter === 'function' ? enter.bind(server) : (request) => transport.onmessage?.(request);
}
