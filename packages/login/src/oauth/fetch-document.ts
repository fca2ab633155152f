import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { isRecord } from '@class2mcp/core/internal';
import { globalHttpsAgent } from 'request-filtering-agent';
import { usedMetadata } from './clients.js';

const MAX_BYTES = 64 * 1024;
const MAX_AT_ONCE = 64;

let fetching = 0;

async function jsonOf(response: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_BYTES) throw new Error(`The document is over ${MAX_BYTES} bytes.`);
    chunks.push(chunk);
  }
  if (response.statusCode !== 200) throw new Error(`The answer was ${response.statusCode}.`);
  return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
}

/**
 * Fetches a client's metadata document or its keys. A stranger chooses the URL, so the agent connects to no private
 * address, and no redirect is followed. The guard of `oidc-provider` acts only once it has connected, if at all.
 */
export async function fetchDocument(url: string | URL | Request, options?: RequestInit): Promise<Response> {
  if (fetching >= MAX_AT_ONCE) throw new Error('Too many documents are being fetched.');
  fetching++;
  try {
    const headers = { accept: 'application/json', 'user-agent': 'class2mcp' };
    const request = get(url as string | URL, {
      agent: globalHttpsAgent,
      headers,
      signal: options?.signal ?? undefined,
    });
    // An error after the response has begun also ends the reading of its body.
    const [response] = (await once(
      request.on('error', () => {}),
      'response',
    )) as [IncomingMessage];
    const json = await jsonOf(response);
    const used = isRecord(json) && 'client_id' in json ? { ...usedMetadata(json), client_id: json['client_id'] } : json;
    return Response.json(used, { headers: { 'cache-control': response.headers['cache-control'] ?? '' } });
  } finally {
    fetching--;
  }
}
