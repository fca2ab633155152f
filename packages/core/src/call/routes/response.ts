import { isUtf8 } from 'node:buffer';
import { STATUS_CODES } from 'node:http';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { ToolError } from '../../api/errors/tool-error.js';
import type { Json } from '../../api/json.js';
import type { RouteCall, WithheldKey } from '../../catalog/route-call.js';
import type { RouteResponse } from './send.js';

/** A 2xx response. */
export type RouteContent =
  /** `text` is `value` as the application wrote it, so a number past 2^53 keeps its digits there. */
  | { kind: 'json'; value: Json; text: string }
  | { kind: 'text'; text: string }
  | { kind: 'bytes'; bytes: Buffer; mimeType: string }
  | { kind: 'empty'; status: number };

type Answering = Pick<RouteCall, 'verb' | 'path' | 'withheld'>;

const MAX_ERROR_LENGTH = 16_384;
const JSON_TYPE = /[/+]json$/;
const TEXT_TYPE = /^text\/|[/+](?:xml|yaml|x-yaml|x-ndjson|javascript|graphql|x-www-form-urlencoded)$/;

function tooLarge(maxBytes: number): ToolError {
  return new ToolError(
    `The route ran, but its response is too large: over limits.maxResultBytes (${maxBytes} bytes). Ask for less.`,
  );
}

/** We ask for no compression, but a route that serves stored files may compress all the same. */
function decompress({ headers, body, cut }: RouteResponse, maxOutputLength: number): Buffer {
  const coding = headers['content-encoding']?.toLowerCase() ?? '';
  if (cut || body.length === 0 || !['gzip', 'deflate', 'br'].includes(coding)) return body;
  try {
    return (coding === 'br' ? brotliDecompressSync : unzipSync)(body, { maxOutputLength });
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(maxOutputLength) : error;
  }
}

function isWithheld(holder: object, key: string, withheld: WithheldKey[]): boolean {
  const fits = (keys: string[]): boolean => Object.keys(holder).every((own) => keys.includes(own));
  return withheld.some((one) => one.key === key && (fits(one.of) || !one.keptIn.some(fits)));
}

function parse(text: string, withheld: WithheldKey[] | undefined): RouteContent {
  try {
    if (!withheld) return { kind: 'json', value: JSON.parse(text) as Json, text };
    const value = JSON.parse(text, function (this: object, key, item: unknown) {
      return isWithheld(this, key, withheld) ? undefined : item;
    }) as Json;
    return { kind: 'json', value, text: JSON.stringify(value) };
  } catch {
    // routing-controllers labels a returned string as JSON without quoting it.
    return { kind: 'text', text };
  }
}

function contentOf(response: RouteResponse, route: Answering, maxBytes: number): RouteContent {
  const bytes = decompress(response, maxBytes);
  if (bytes.length === 0) return { kind: 'empty', status: response.status };
  const label = response.headers['content-type']?.toLowerCase() ?? '';
  const mimeType = label.split(';')[0]!.trim();
  const charset = normalizeEncoding(/charset="?([\w-]+)/.exec(label)?.[1] ?? 'utf-8');
  const isText = mimeType ? JSON_TYPE.test(mimeType) || TEXT_TYPE.test(mimeType) : isUtf8(bytes);
  if (!isText || !charset) return { kind: 'bytes', bytes, mimeType: mimeType || 'application/octet-stream' };
  const text = legacyHookDecode(bytes, charset);
  return JSON_TYPE.test(mimeType) ? parse(text, route.withheld) : { kind: 'text', text };
}

/** The result of a response, or the error that it stands for. */
export function contentOrError(response: RouteResponse, route: Answering, maxBytes: number): RouteContent {
  const { status, headers, cut } = response;
  if (status < 300 && cut) throw tooLarge(maxBytes);
  const content = contentOf(response, route, maxBytes);
  if (status < 300) return content;

  const heading = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  if (status < 400) {
    const target = headers.location ? ` to ${headers.location}` : '';
    throw new ToolError(`${heading}: the route redirects${target}. The redirect was not followed.`);
  }
  const text = 'text' in content ? content.text : '';
  const body = text && `: ${text.slice(0, MAX_ERROR_LENGTH)}${text.length > MAX_ERROR_LENGTH ? '… (cut short)' : ''}`;
  if (status >= 500) throw new Error(`${route.verb} ${route.path} answered ${heading}${body}`);
  const retry = headers['retry-after'] ? ` (Retry-After: ${headers['retry-after']})` : '';
  throw new ToolError(`${heading}${retry}${body}`);
}
