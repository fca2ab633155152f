import type { Style } from './route-call.js';

/** A call of `split` with a literal text, or with an expression that starts with a usual separator. */
const SPLIT = /\.split\(\s*(?:(["'`])([^"'`\\]{1,4})\1|\/(?:\\s\*|\[)?\\?([,;|]))/;

/** What the code of a transform or a pipe shows of the text that it expects. Running it is the application's business. */
export function styleOfCode(code: string): Style | undefined {
  if (/JSON\.parse|(?:parse|from)Json/i.test(code)) return { as: 'json' };
  const split = SPLIT.exec(code);
  if (!split) return undefined;
  return { as: /isArray|typeof|instanceof/.test(code) ? 'split' : 'joined', separator: split[2] ?? split[3]! };
}
