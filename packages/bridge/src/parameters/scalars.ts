import { format } from '@cfworker/json-schema';
import type { JsonSchema } from '@class2mcp/core/internal';

// The text that a value was read from, since its usual form may break the schema: a `pattern`, a `const`, an offset.
const sources = new WeakMap<object, { text: string; read: string }>();

const usualText = (value: Date | Uint8Array): string =>
  value instanceof Date ? value.toISOString() : Buffer.from(value).toString('base64');

function bytesOf(text: string): Uint8Array {
  const decoded = Buffer.from(text, 'base64');
  return decoded.toString('base64') === text ? decoded : Buffer.from(text);
}

/** A `Date` or bytes, if the schema says that this text is one. */
export function reviveText(text: string, facets: JsonSchema[]): unknown {
  const says = (...formats: unknown[]): boolean => facets.some((facet) => formats.includes(facet.format));
  let value: Date | Uint8Array;
  if (says('date', 'date-time')) {
    // A Date has no leap second.
    value = new Date(
      text
        .toUpperCase()
        .replace(/\s/, 'T')
        .replace(/(?<=T\d\d:\d\d):60/, ':59'),
    );
    if (Number.isNaN(value.getTime())) return text;
  } else if (says('binary', 'byte') || facets.some((facet) => facet.contentEncoding === 'base64')) {
    value = bytesOf(text);
  } else return text;
  sources.set(value, { text, read: usualText(value) });
  return value;
}

/** The JSON text of a `Date` or of bytes. `fits` says whether the schema takes a text. */
export function textOf(value: Date | Uint8Array, fits: (text: string) => boolean): string {
  if (value instanceof Date && Number.isNaN(value.getTime())) return 'Invalid Date';
  const text = usualText(value);
  const source = sources.get(value);
  const day = text.slice(0, 10);
  const forms = [source?.read === text && source.text, text, value instanceof Date && format.date!(day) && day];
  return forms.filter((form) => form !== false).find(fits) ?? text;
}
