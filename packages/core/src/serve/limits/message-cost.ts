// What a message will cost in memory once it is parsed, worked out from its text. The figures are V8's, rounded up.
import { endOfString } from './depth.js';

/** The objects, promises and buffers of one request, whatever it says. */
export const REQUEST_BYTES = 12 * 1024;

/** The text, and the strings that are copied out of it. */
export const BYTES_PER_CHARACTER = 2;
const CONTAINER_BYTES = 56;
const MEMBER_BYTES = 16;
const KEY_BYTES = 24;
/** A key that no earlier object had in that place makes a new hidden class. */
const NEW_KEY_BYTES = 128;
/** A key that is a number makes an array that long, up to a few dozen. */
const INDEX_KEY_BYTES = 320;
const MAX_KNOWN_KEYS = 1000;

/** A short message is not worth reading twice, and is counted as a dense one. */
const SHORT_TEXT = 1024;
const DENSE_BYTES_PER_CHARACTER = 16;

const [QUOTE, COMMA, COLON, ZERO, NINE] = [0x22, 0x2c, 0x3a, 0x30, 0x39];
const [OPEN_ARRAY, BACKSLASH, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5c, 0x5d, 0x7b, 0x7d];

/** The keys that have followed a run of keys in some object. */
type Layout = Map<string, Layout>;

/** JSON that was sent as a string is unpacked later, by repair. Its first character may be an escape. */
const MAY_BE_JSON = /\s*[[{\\]/y;

/** What a string would add if it were unpacked. Each of its keys counts as a new one. */
function unpackedCost(text: string, start: number, end: number): number {
  MAY_BE_JSON.lastIndex = start;
  if (!MAY_BE_JSON.test(text)) return 0;
  let bytes = 0;
  for (let at = start; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code === COMMA) bytes += MEMBER_BYTES;
    else if (code === COLON) bytes += NEW_KEY_BYTES;
    else if (code === OPEN_ARRAY || code === OPEN_OBJECT) bytes += CONTAINER_BYTES;
  }
  return bytes;
}

/** In bytes. The text need not be valid JSON, but must have passed the check of its depth. */
export function messageCost(text: string): number {
  if (text.length <= SHORT_TEXT) return text.length * DENSE_BYTES_PER_CHARACTER;
  const empty: Layout = new Map();
  const outer: (Layout | undefined)[] = [];
  let layout: Layout | undefined;
  let [knownKeys, stringStart, stringEnd] = [0, 0, 0];
  let bytes = text.length * BYTES_PER_CHARACTER;

  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) {
      stringStart = at + 1;
      at = stringEnd = endOfString(text, at);
      bytes += unpackedCost(text, stringStart, stringEnd);
    } else if (code === COMMA) {
      bytes += MEMBER_BYTES;
    } else if (code === OPEN_ARRAY || code === OPEN_OBJECT) {
      bytes += CONTAINER_BYTES;
      outer.push(layout);
      layout = empty;
    } else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) {
      layout = outer.pop();
    } else if (code === COLON) {
      const key = text.slice(stringStart, stringEnd);
      const first = key.charCodeAt(0);
      stringStart = stringEnd;
      let next: Layout | undefined = layout?.get(key);
      // An escape may stand for a digit.
      if ((first >= ZERO && first <= NINE) || first === BACKSLASH) bytes += INDEX_KEY_BYTES;
      else bytes += next ? KEY_BYTES : NEW_KEY_BYTES;
      if (!next && layout && knownKeys++ < MAX_KNOWN_KEYS) layout.set(key, (next = new Map()));
      layout = next;
    }
  }
  return bytes;
}
