// Matches a path against a route's pattern. A regular expression with several variables in one segment would take time
// in proportion to a power of the path's length. This tries each step at each position at most once.
import type { PathToken, PathVariable } from './path-pattern.js';

type Step =
  | { kind: 'text'; text: string }
  /** Any number more of the character before it. */
  | { kind: 'more'; character: string }
  /** The steps before `end` may be left out. */
  | { kind: 'optional'; end: number }
  /** `stop` is text that its value cannot hold. */
  | { kind: 'variable'; variable: PathVariable; stop: string; pattern: RegExp | undefined };

/** The text that each variable takes, or nothing if the path is not the pattern's. */
export type PathMatcher = (path: string) => Map<string, string> | undefined;

/** Only ASCII, so that no position moves. */
const lower = (text: string): string => text.replaceAll(/[A-Z]+/g, (letters) => letters.toLowerCase());

function addQuantifier(steps: Step[], quantifier: string): void {
  const last = steps.at(-1);
  if (last?.kind !== 'text' || !last.text) return;
  const character = last.text.at(-1)!;
  if (quantifier === '+') return void steps.push({ kind: 'more', character });
  last.text = last.text.slice(0, -1);
  steps.push({ kind: 'optional', end: steps.length + 2 }, { kind: 'text', text: character });
}

function stepsOf(tokens: PathToken[], isStrict: boolean): Step[] {
  const steps: Step[] = [];
  // The text since the last variable, while that is in the same segment.
  let between: string | undefined;
  const add = (token: PathToken): void => {
    if (token.kind === 'quantifier') addQuantifier(steps, token.text);
    else if (token.kind === 'text') {
      steps.push({ kind: 'text', text: lower(token.text) });
      between = between === undefined || token.text.includes('/') ? undefined : between + lower(token.text);
    } else if (token.kind === 'optional') {
      const step: Step = { kind: 'optional', end: 0 };
      steps.push(step);
      token.tokens.forEach(add);
      step.end = steps.length;
    } else {
      const pattern = token.pattern === undefined ? undefined : new RegExp(`^(?:${token.pattern})$`, 'is');
      steps.push({ kind: 'variable', variable: token, stop: (isStrict && between) || '', pattern });
      between = '';
    }
  };
  tokens.forEach(add);
  const last = steps.at(-1);
  if (last?.kind === 'text' && tokens.at(-1)?.kind === 'text') last.text = last.text.replace(/\/$/, '');
  return steps;
}

/**
 * As generous as the most generous router: it ignores letter case and a last slash. `isStrict` reads a segment as
 * current routers do, where the second variable of `:from-:to` cannot hold the `-`. Throws for a variable's pattern that
 * is no regular expression.
 */
export function matcherOf(tokens: PathToken[], isStrict = false): PathMatcher {
  const steps = stepsOf(tokens, isStrict);
  return (path) => {
    const text = lower(path);
    if (steps[0]?.kind === 'text' && !text.startsWith(steps[0].text)) return undefined;
    const values = new Map<string, string>();
    const tried: Set<number>[] = [];
    const isNew = (slot: number, at: number): boolean => (tried[slot] ??= new Set()).size < tried[slot].add(at).size;
    const isEnd = (at: number): boolean => at === text.length || (at === text.length - 1 && text[at] === '/');

    /** Where a step that takes a run of characters may end. An end that was tried before has failed, as have all after it. */
    const endsOf = (index: number, first: number, takes: (at: number) => boolean): number[] => {
      const ends: number[] = [];
      for (let end = first; end <= text.length && isNew(2 * index + 1, end); end++) {
        ends.push(end);
        if (!takes(end)) break;
      }
      return ends.reverse();
    };

    const takeVariable = (index: number, at: number, step: Step & { kind: 'variable' }): number | undefined => {
      const { variable, stop, pattern } = step;
      if (pattern) {
        const next = steps[index + 1];
        for (let end = text.length; end >= at; end--) {
          const mayFollow = next ? next.kind !== 'text' || text.startsWith(next.text, end) : isEnd(end);
          if (mayFollow && pattern.test(path.slice(at, end)) && match(index + 1, end)) return end;
        }
        return undefined;
      }
      if (variable.wildcard) return endsOf(index, at, () => true).find((end) => match(index + 1, end));
      const takes = (place: number): boolean => text[place] !== '/' && !(stop && text.startsWith(stop, place));
      return takes(at) ? endsOf(index, at + 1, takes).find((end) => match(index + 1, end)) : undefined;
    };

    const match = (index: number, at: number): boolean => {
      const step = steps[index];
      if (!step) return isEnd(at);
      if (step.kind === 'text') return text.startsWith(step.text, at) && match(index + 1, at + step.text.length);
      if (!isNew(2 * index, at)) return false;
      if (step.kind === 'optional') return match(index + 1, at) || match(step.end, at);
      if (step.kind === 'more') {
        return endsOf(index, at, (place) => text[place] === step.character).some((end) => match(index + 1, end));
      }
      const end = takeVariable(index, at, step);
      if (end !== undefined) values.set(step.variable.name, path.slice(at, end));
      return end !== undefined;
    };
    return match(0, 0) ? values : undefined;
  };
}
