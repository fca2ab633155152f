import { UnsendableResult } from '../../call/registry.js';
import { knownJson } from '../../call/results/known-json.js';
import { LimitExceeded, type ResolvedLimits } from './limits.js';

// Well short of where `JSON.stringify` runs out of stack. A cycle ends here too.
const MAX_RESULT_DEPTH = 1000;
// `\u0000` is the longest that one character gets, and `-0.0000012345678901234567` the longest number.
const MAX_BYTES_PER_CHARACTER = 6;
const MAX_SCALAR_BYTES = 25;
// The keys and brackets around a result's text and its structured content.
const FRAME_BYTES = 64;

/** Bounds on the length of a value as JSON. */
interface Size {
  least: number;
  most: number;
}

function unsendable(): UnsendableResult {
  return new UnsendableResult('The method ran, but its result cannot be written as JSON.');
}

function measure(value: unknown, size: Size, limit: number, depth: number): void {
  if (typeof value === 'string') {
    size.least += value.length + 2;
    size.most += value.length * MAX_BYTES_PER_CHARACTER + 3;
  } else if (typeof value === 'bigint' || depth > MAX_RESULT_DEPTH) {
    throw unsendable();
  } else if (typeof value !== 'object' || value === null) {
    if (typeof value === 'number' || typeof value === 'boolean' || value === null) size.least += 1;
    size.most += MAX_SCALAR_BYTES + 1;
  } else if (typeof (value as { toJSON?: unknown }).toJSON === 'function') {
    size.most = Infinity;
  } else {
    size.least += 2;
    size.most += 3;
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length && size.least <= limit; at++) measure(value[at], size, limit, depth + 1);
      return;
    }
    for (const key of Object.keys(value)) {
      if (size.least > limit) return;
      size.most += key.length * MAX_BYTES_PER_CHARACTER + 3;
      measure((value as Record<string, unknown>)[key], size, limit, depth + 1);
    }
  }
}

function exactBytes(result: unknown): number {
  try {
    return Buffer.byteLength(JSON.stringify(result));
  } catch {
    throw unsendable();
  }
}

/**
 * Throws `LimitExceeded` if the result is too long as JSON, or `UnsendableResult` if it has no JSON form, which the SDK
 * would leave unanswered. Only a result near the limit is serialised to find out.
 */
export function checkResultSize(result: unknown, { maxResultBytes }: ResolvedLimits): void {
  const json = knownJson((result as { structuredContent?: unknown } | undefined)?.structuredContent);
  // Once as it is, and once as text, in which only a quote or a backslash grows, to two bytes.
  if (json !== undefined && 3 * Buffer.byteLength(json) + FRAME_BYTES <= maxResultBytes) return;
  const size = { least: 0, most: 0 };
  measure(result, size, maxResultBytes, 0);
  if (size.least <= maxResultBytes && (size.most <= maxResultBytes || exactBytes(result) <= maxResultBytes)) return;
  throw new LimitExceeded(
    'maxResultBytes',
    `The method ran, but its result is too large to send: the limit is ${maxResultBytes} bytes. Ask for less.`,
  );
}
