/** `JSON.stringify` writes half of a surrogate pair, and nothing else, as `\udXXX`. An escaped backslash is skipped. */
const ESCAPES = /\\(?:\\|ud[89a-f][\da-f]{2})/g;

/**
 * The output of `JSON.stringify`, with U+FFFD for each half of a surrogate pair that stands alone, as when a text was
 * cut inside an emoji. Strict JSON parsers refuse a message that holds one. The length stays the same.
 */
export function wellFormedJson(json: string): string {
  return json.includes('\\ud') ? json.replace(ESCAPES, (escape) => (escape.length === 2 ? escape : '\\ufffd')) : json;
}
