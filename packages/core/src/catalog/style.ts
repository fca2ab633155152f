import type { Style } from './route-call.js';

/** A call of `split` with a literal text, or with an expression that starts with a usual separator. */
const SPLIT = /\.split\(\s*(?:(["'`])([^"'`\\]{1,4})\1|\/(?:\\s\*|\[)?\\?([,;|]))/;
const PARSE = /JSON\.parse(?!\(JSON\.stringify)|(?:parse|from)Json/i;
const LOOP = /\.(?:map|flatMap|forEach|reduce)\(|\bfor\s*\(/;
const TYPE_TEST = /isArray|isString|typeof|instanceof|\btry\b/;

/** What the code of a transform or a pipe shows of the text that it expects. Running it is the application's business. */
export function styleOfCode(code: string): Style | undefined {
  const [parse, split] = [PARSE.exec(code), SPLIT.exec(code)];
  const call = parse ?? split;
  if (!call) return undefined;
  // Within a loop, it is an item that is parsed or split.
  const before = code.slice(0, call.index);
  const takesOthers = TYPE_TEST.test(code) || LOOP.test(before);
  if (parse) return { as: 'json', ...(parse[0] === 'JSON.parse' && !takesOthers && { only: true }) };
  return LOOP.test(before) ? undefined : { as: takesOthers ? 'split' : 'joined', separator: split![2] ?? split![3]! };
}
