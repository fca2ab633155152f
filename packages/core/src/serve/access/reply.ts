/** An HTTP answer, for either a Node or a web response. */
export interface Reply {
  status: number;
  headers: Record<string, string>;
  body?: string;
}

export const INVALID_REQUEST = -32600;

export function jsonReply(status: number, body: unknown, headers?: Record<string, string>): Reply {
  return { status, headers: { 'content-type': 'application/json', ...headers }, body: JSON.stringify(body) };
}

/** Refuses a message whose id has not been read. */
export function rpcRefusal(status: number, message: string): Reply {
  return jsonReply(status, { jsonrpc: '2.0', error: { code: INVALID_REQUEST, message } });
}
