// Writes a query, and parses it back as the application will.
import { parse } from 'node:querystring';
import { ToolError } from '../../api/errors/tool-error.js';
import { isRecord } from '../../api/json.js';
import { encodePairs, isNothing, type KeyValue, type Pair, pairsOf } from './pairs.js';
import { textOf } from './value-text.js';

export type QueryParser = (text: string) => unknown;

/** Gives the query with its `?`, or nothing. Throws a `ToolError` for a value that would not arrive as it is. */
export type QueryWriter = (query: Map<string, KeyValue>) => string;

function attempt(parser: QueryParser | undefined, text: string): Record<string, unknown> {
  try {
    const parsed = parser?.(text);
    return isRecord(parsed) ? parsed : {};
  } catch {
    return {};
  }
}

const at = (holder: object, key: string): unknown =>
  Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;

function arrives(given: unknown, parsed: unknown): boolean {
  if (Array.isArray(given)) {
    return (
      Array.isArray(parsed) &&
      parsed.length === given.length &&
      given.every((item, index) => arrives(item, parsed[index]))
    );
  }
  if (isRecord(given)) {
    return (
      isRecord(parsed) &&
      Object.entries(given).every(([key, item]) => isNothing(item) || arrives(item, at(parsed, key)))
    );
  }
  // A parser that makes numbers or dates of text does so for every client.
  if (typeof parsed !== 'string') return parsed !== undefined && !Array.isArray(parsed);
  return parsed === textOf(given);
}

function pairsArrive(pairs: Pair[], parsed: object): boolean {
  const texts = new Map<string, string[]>();
  for (const [key, text] of pairs) (texts.get(key) ?? texts.set(key, []).get(key)!).push(text);
  return [...texts].every(([key, given]) => arrives(given, [at(parsed, key)].flat()));
}

/** `own` is the application's parser, if it is known. Behind a URL it is taken to have the limits of Node's. */
export function createQueryWriter(own: QueryParser | undefined, isRemote: boolean): QueryWriter {
  const nested = isRecord(attempt(own, 'a%5Bb%5D=c')['a']);
  // What a parser gives cannot be compared if it renames keys, or gives no plain object.
  const keepsKeys = attempt(own, 'A_b-c=d')['A_b-c'] === 'd';
  const parser = keepsKeys ? own : isRemote ? parse : undefined;

  const isIntact = (key: string, { value }: KeyValue, pairs: Pair[], parsed: object): boolean => {
    if (!nested) return pairsArrive(pairs, parsed);
    // Whoever gives a key such as `filter[size]` means the parser to take it apart.
    if (/[[.]/.test(key)) return true;
    return pairs.some(([name]) => name.startsWith(`${key}[`))
      ? arrives(value, at(parsed, key))
      : pairsArrive(pairs, parsed);
  };

  return (query) => {
    if (query.size === 0) return '';
    const written = [...query].map(([key, given]) => ({ key, given, pairs: pairsOf(key, given, nested) }));
    const text = encodePairs(written.flatMap(({ pairs }) => pairs));
    const parsed = parser && attempt(parser, text);
    const lost = parsed && written.find(({ key, given, pairs }) => !isIntact(key, given, pairs, parsed));
    if (!lost) return text && `?${text}`;
    throw new ToolError(
      `${lost.given.argument}: the application's query parser would cut or change this value, so the request was not sent. ` +
        'It may have too many items, be nested too deeply, or have a key that the parser drops.',
    );
  };
}
