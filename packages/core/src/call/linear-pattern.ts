// Patterns that match as regular expressions do, but never try one choice twice at the same place in the text. So the
// time grows with the text's length, where `(.+?)-(.+?)-(.+?)\.txt` as a regular expression takes its cube.

type Step =
  | { text: string }
  /** One character that is none of these. */
  | { except: string }
  /** How far to jump: by the first, and if that fails by the second. */
  | { fork: [number, number] }
  /** The start or the end of a capture. */
  | { mark: true };

export type Pattern = Step[];

export const literal = (text: string): Pattern => [{ text }];

export const optional = (...parts: Pattern[]): Pattern => [{ fork: [1, parts.flat().length + 1] }, ...parts.flat()];

/** Once or more, as often as it can. */
export const repeated = (pattern: Pattern): Pattern => [...pattern, { fork: [-pattern.length, 1] }];

/** One character or more, as many as it can, that are none of `except`. */
export const longest = (except: string): Pattern => repeated([{ except }]);

/** As `longest`, but as few as it can. */
export const shortest = (except: string): Pattern => [{ except }, { fork: [1, -1] }];

/** Captures cannot be nested or repeated. */
export const captured = (pattern: Pattern): Pattern => [{ mark: true }, ...pattern, { mark: true }];

/** The marks that have been passed, the last one first. */
type Trail = { step: number; at: number; earlier: Trail } | undefined;

function capturesOf(pattern: Pattern, text: string, last: Trail): (string | undefined)[] {
  const places = new Map<number, number>();
  for (let trail = last; trail; trail = trail.earlier) places.set(trail.step, trail.at);
  const marks = pattern.flatMap((step, index) => ('mark' in step ? [places.get(index)] : []));
  return marks.flatMap((start, index) => {
    if (index % 2 === 1) return [];
    return [start === undefined ? undefined : text.slice(start, marks[index + 1])];
  });
}

/** What each capture holds, in order, if the whole text matches. One that was skipped is `undefined`. */
export function matchWhole(pattern: Pattern, text: string): (string | undefined)[] | undefined {
  let tried: Uint8Array | undefined;
  const choices: [step: number, at: number, trail: Trail][] = [[0, 0, undefined]];
  for (let choice = choices.pop(); choice; choice = choices.pop()) {
    for (let [index, at, trail] = choice; ; index++) {
      const step = pattern[index];
      if (!step) {
        if (at === text.length) return capturesOf(pattern, text, trail);
        break;
      }
      if ('text' in step) {
        if (!text.startsWith(step.text, at)) break;
        at += step.text.length;
      } else if ('except' in step) {
        if (at === text.length || step.except.includes(text[at++]!)) break;
      } else if ('mark' in step) {
        trail = { step: index, at, earlier: trail };
      } else {
        const place = at * pattern.length + index;
        tried ??= new Uint8Array((text.length + 1) * pattern.length);
        if (tried[place]) break;
        tried[place] = 1;
        choices.push([index + step.fork[1], at, trail]);
        index += step.fork[0] - 1;
      }
    }
  }
  return undefined;
}
