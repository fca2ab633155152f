import { ToolError } from '../../api/errors/tool-error.js';
import { isRecord } from '../../api/json.js';
import { encodeText, textOf } from './value-text.js';

export interface QueryValue {
  value: unknown;
  /** The application parses this key's text as JSON itself, whatever its query parser can do. */
  json?: boolean;
}

type Pair = [key: string, value: string];

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;
const isStructure = (value: unknown): boolean => typeof value === 'object' && value !== null;

function flatPairs(key: string, value: unknown): Pair[] {
  const items: unknown[] = Array.isArray(value) && !value.some(isStructure) ? value : [value];
  return items.filter(isGiven).map((item) => [key, textOf(item)]);
}

function plainKey(key: string): string {
  if (key !== '' && !/[[\]]/.test(key)) return key;
  throw new ToolError(`${JSON.stringify(key)} cannot be a key in a query: it is empty or has a bracket.`);
}

function nestedPairs(key: string, value: unknown): Pair[] {
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([inner, item]) => nestedPairs(`${key}[${plainKey(inner)}]`, item));
  }
  if (!Array.isArray(value)) return flatPairs(key, value);
  if (value.some(isStructure)) return value.flatMap((item, index) => nestedPairs(`${key}[${index}]`, item));
  // A key that is not repeated would arrive as a string.
  return flatPairs(value.filter(isGiven).length === 1 ? `${key}[]` : key, value);
}

/** With its `?`, or empty. `nested` says that the application reads `a[b]=c` as an object. */
export function encodeQuery(query: Map<string, QueryValue>, nested: boolean): string {
  const pairs = [...query].flatMap(([key, { value, json }]): Pair[] => {
    if (json && isStructure(value)) return [[key, textOf(value)]];
    return nested ? nestedPairs(key, value) : flatPairs(key, value);
  });
  return pairs.map(([key, value], index) => `${index ? '&' : '?'}${encodeText(key)}=${encodeText(value)}`).join('');
}
