import { ToolError } from '../../api/errors/tool-error.js';

/** A JSON value as a path or a query holds it. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  // `parseInt` would read 1e+21 as 1.
  return Number.isInteger(value) ? BigInt(value as number).toString() : JSON.stringify(value);
}

export function encodeText(text: string): string {
  try {
    return encodeURIComponent(text);
  } catch {
    throw new ToolError('An argument holds half of a surrogate pair, which a URL cannot carry.');
  }
}
