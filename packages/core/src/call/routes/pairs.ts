// Turns values into the keys and texts of a query or a form.
import { ToolError } from '../../api/errors/tool-error.js';
import { isRecord } from '../../api/json.js';
import type { Style } from '../../catalog/route-call.js';
import { encodeText, textOf } from './value-text.js';

/** The value of one key, and the argument that gave it. */
export interface KeyValue {
  argument: string;
  value: unknown;
  style?: Style;
}

export type Pair = [key: string, text: string];

const isStructure = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Text has no way to say these, so they are left out. */
export const isNothing = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  (Array.isArray(value) ? value.length === 0 : isRecord(value) && Object.values(value).every(isNothing));

function checkItems(items: unknown[], argument: string): void {
  if (items.some(isNothing))
    throw new ToolError(`${argument}: a list that is sent as text cannot hold null or an empty item.`);
}

function flatPairs(key: string, value: unknown, argument: string): Pair[] {
  if (!Array.isArray(value) || value.some(isStructure)) return [[key, textOf(value)]];
  checkItems(value, argument);
  return value.map((item) => [key, textOf(item)]);
}

function nestedPairs(key: string, value: unknown, argument: string): Pair[] {
  if (isNothing(value)) return [];
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([inner, item]) => {
      if (inner !== '' && !/[[\]]/.test(inner)) return nestedPairs(`${key}[${inner}]`, item, argument);
      throw new ToolError(`${argument}: ${JSON.stringify(inner)} cannot be a key: it is empty or has a bracket.`);
    });
  }
  if (!Array.isArray(value)) return [[key, textOf(value)]];
  checkItems(value, argument);
  if (value.some(isStructure)) return value.flatMap((item, index) => nestedPairs(`${key}[${index}]`, item, argument));
  // A key that is not repeated would arrive as a string.
  return flatPairs(value.length === 1 ? `${key}[]` : key, value, argument);
}

function joined(value: object, separator: string, argument: string): string {
  const items: unknown[] = Array.isArray(value) ? value : Object.entries(value).flat();
  checkItems(items, argument);
  const texts = items.map(textOf);
  const text = texts.join(separator);
  if (!items.some(isStructure) && text.split(separator).length === texts.length) return text;
  throw new ToolError(`${argument}: the application splits it at "${separator}", so no item can hold that.`);
}

/** Whether the application takes nothing but text in this style, even from a JSON body. */
export const needsText = (style: Style | undefined): boolean =>
  style?.as === 'joined' || (style?.as === 'json' && (style.only ?? style.quotes) === true);

/** A value of a body, as text where the application takes nothing else. */
export function inBody(given: KeyValue): unknown {
  if (!needsText(given.style) || given.value === null) return given.value;
  const { argument, value, style } = given;
  if (style!.as === 'json') return style!.quotes ? JSON.stringify(value) : textOf(value);
  if (!Array.isArray(value)) return value;
  if (value.length === 0)
    throw new ToolError(`${argument}: the application splits a text, so it cannot be given an empty list.`);
  return pairsOf(argument, given, false)[0]![1];
}

/** `nested` says that the application's parser reads `a[b]=c` as an object. */
export function pairsOf(key: string, { argument, value, style }: KeyValue, nested: boolean): Pair[] {
  if (value === undefined || value === null) return [];
  if (style?.as === 'json' && style.quotes) return [[key, JSON.stringify(value)]];
  if (!isStructure(value) || style?.as === 'json') return [[key, textOf(value)]];
  if (Array.isArray(value) && value.length === 0) return [];
  if (style?.as === 'spread' && isRecord(value)) {
    return Object.entries(value).flatMap(([inner, item]) => pairsOf(inner, { argument, value: item }, nested));
  }
  if (style?.as === 'joined') return [[key, joined(value, style.separator, argument)]];
  if (nested || (style?.as === 'brackets' && isRecord(value))) return nestedPairs(key, value, argument);
  const pairs = flatPairs(key, value, argument);
  if (style?.as === 'split' && Array.isArray(value) && pairs.length === 1)
    return [[key, joined(value, style.separator, argument)]];
  if (style?.as === 'parsed' && (!Array.isArray(value) || value.some(isStructure))) {
    throw new ToolError(`${argument}: the application's query parser reads no objects, so it would arrive as text.`);
  }
  return pairs;
}

export const encodePairs = (pairs: Pair[]): string =>
  pairs.map(([key, text]) => `${encodeText(key)}=${encodeText(text)}`).join('&');
