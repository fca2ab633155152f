import { MODERN } from '../support/clients.js';
import { CAPABILITIES } from './desk.js';

export function request(method, params = {}, { id = 1, capabilities = CAPABILITIES } = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': MODERN,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  return { jsonrpc: '2.0', id, method, params: { ...params, _meta } };
}

export const JSON_HEADERS = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

/** One 2026-07-28 request, with no client in between. A header set to `undefined` is left out. */
export function post(url, method, params = {}, { headers, signal, ...options } = {}) {
  const all = {
    ...JSON_HEADERS,
    'mcp-protocol-version': MODERN,
    'mcp-method': method,
    'mcp-name': params.name,
    ...headers,
  };
  return fetch(url, {
    method: 'POST',
    signal,
    headers: Object.entries(all).filter(([, value]) => value !== undefined),
    body: JSON.stringify(request(method, params, options)),
  });
}

export const postCall = async (url, name, params, options) =>
  (await post(url, 'tools/call', { name, ...params }, options)).json();
