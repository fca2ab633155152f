import { LimitExceeded, type ResolvedLimits } from './limits.js';

// Room for what surrounds the arguments, and for the protocol's own nesting when `maxDepth` is small.
const ENVELOPE_DEPTH = 32;

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [0x22, 0x5c, 0x5b, 0x5d, 0x7b, 0x7d];

function tooDeep(what: string, maxDepth: number): LimitExceeded {
  return new LimitExceeded('maxDepth', `${what} nested too deeply: the limit on depth is ${maxDepth} levels.`);
}

function isDeeper(value: object, levels: number): boolean {
  if (levels === 0) return true;
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof child === 'object' && child !== null && isDeeper(child, levels - 1)) return true;
  }
  return false;
}

/** Throws `LimitExceeded`. The arguments object is the first level. */
export function checkArgumentDepth(args: object, { maxDepth }: ResolvedLimits): void {
  if (isDeeper(args, maxDepth)) throw tooDeep('The arguments are', maxDepth);
}

/** As `checkMessageDepth`, for a body that the host application has already parsed. */
export function checkParsedDepth(message: unknown, { maxDepth }: ResolvedLimits): void {
  if (typeof message !== 'object' || message === null) return;
  if (isDeeper(message, maxDepth + ENVELOPE_DEPTH)) throw tooDeep('The message is', maxDepth);
}

/** Where the string that opens at `start` has its closing quote. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) === BACKSLASH) before--;
    if ((at - before) % 2 === 1) return at;
  }
  return text.length;
}

/** Throws `LimitExceeded`. It reads the JSON as text, so a message of nothing but brackets is never built in memory. */
export function checkMessageDepth(text: string, { maxDepth }: ResolvedLimits): void {
  const most = maxDepth + ENVELOPE_DEPTH;
  let room = most;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === QUOTE) at = endOfString(text, at);
    else if (code === CLOSE_ARRAY || code === CLOSE_OBJECT) room = Math.min(room + 1, most);
    else if ((code === OPEN_ARRAY || code === OPEN_OBJECT) && --room < 0) throw tooDeep('The message is', maxDepth);
  }
}
