import { ToolError } from '../../api/errors/tool-error.js';
import { matcherOf } from './match-path.js';
import type { MountedRoute } from './mounted-route.js';
import { parsePath, type PathToken, type PathVariable, variablesOf } from './path-pattern.js';
import { encodeLiteral, renderPath } from './render-path.js';
import { createRivalTest, readingsOf } from './rivals.js';
import { encodeText, textOf } from './value-text.js';

/** By path variable: its value, and the argument that gave it. */
export type PathValues = Map<string, { argument: string; value: unknown }>;

/** What is known of the way from here to the route. */
export interface Router {
  /** A proxy may stand in between. */
  proxied: boolean;
  /** It matches a path before it decodes it, so an escaped character separates nothing. */
  matchesRaw: boolean;
}

/** Node's servers take no more than this for a request's whole head. */
const MAX_LENGTH = 16_384;

const flatten = (tokens: PathToken[]): PathToken[] =>
  tokens.flatMap((token) => (token.kind === 'optional' ? flatten(token.tokens) : token));

/** The first character of each text that stands between two variables of one segment. */
function separatorsOf(tokens: PathToken[]): string[] {
  return flatten(tokens).flatMap((token, index, all) => {
    const isBetween = all[index - 1]?.kind === 'variable' && all[index + 1]?.kind === 'variable';
    // The others are escaped in any case.
    return isBetween && token.kind === 'text' && /^[-._~!*'()][^/]*$/.test(token.text) ? token.text[0]! : [];
  });
}

/** Whether values could be read back from other places than they were written to. */
function isAmbiguous(tokens: PathToken[]): boolean {
  const outline = flatten(tokens).map((token) => (token.kind === 'text' ? token.text.replaceAll(/[^/]/g, '') : ':'));
  const loose = variablesOf(tokens).filter(({ optional, wildcard }) => optional || wildcard);
  return loose.length > 1 || outline.join('').includes('::');
}

function withEncodedText(tokens: PathToken[]): PathToken[] {
  return tokens.map((token) => {
    if (token.kind === 'optional') return { ...token, tokens: withEncodedText(token.tokens) };
    return token.kind === 'text' ? { ...token, text: encodeLiteral(token.text) } : token;
  });
}

function joinItems(items: unknown[], separator: string, argument: string): string {
  const texts = items.map(textOf);
  if (!texts.some((text) => text.includes(separator))) return texts.join(separator);
  throw new ToolError(`${argument}: its items are joined by "${separator}" in the path, so none can hold one.`);
}

function encodeValue(variable: PathVariable, argument: string, value: unknown, separators: string[]): string {
  const { wildcard, pattern } = variable;
  const text = Array.isArray(value) ? joinItems(value, wildcard ? '/' : ',', argument) : textOf(value);
  if (text.length > MAX_LENGTH) throw new ToolError(`${argument}: is too long for a path.`);
  const segments = wildcard ? text.split('/') : [text];
  // A proxy may decode a slash before it resolves dots, so those are refused inside a value too.
  if (segments.includes('') || /(?:^|[/\\])\.\.?(?:[/\\]|$)/.test(text)) {
    throw new ToolError(`${argument}: is part of a path, so it cannot be empty or have "." or ".." as a segment.`);
  }
  if (pattern && /\.[*+]|\/(?![^[]*\])/.test(pattern)) return text.split('/').map(encodeText).join('/');
  const encoded = segments.map(encodeText).join('/');
  // Routers test a pattern on the path as it is sent, so what a path may hold as it is stays so.
  if (pattern) return encoded.replaceAll(/%(?:40|3A|2C|2B|3D|24)/g, decodeURIComponent);
  const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  return separators.reduce((escaped, separator) => escaped.replaceAll(separator, escape), encoded);
}

/** Makes the function that gives the variables that the router would not read back as they were written. */
function createReadBack(
  tokens: PathToken[],
  { matchesRaw }: Router,
): (path: string, spelled: Map<string, string>) => string[] {
  if (!isAmbiguous(tokens)) return () => [];
  const match = matcherOf(matchesRaw ? withEncodedText(tokens) : tokens, true);
  const asRead = (text: string | undefined): string | undefined =>
    matchesRaw || text === undefined ? text : readingsOf(text, false).at(-1);
  const names = variablesOf(tokens).map(({ name }) => name);
  return (path, spelled) => {
    const read = match(asRead(path)!);
    return names.filter((name) => read?.get(name) !== asRead(spelled.get(name)));
  };
}

/**
 * Makes the function that writes `own`'s path. It refuses values that would take the request to one of `others`, or
 * that would arrive as other values.
 */
export function createPathFiller(
  own: MountedRoute,
  others: MountedRoute[],
  router: Router,
): (values: PathValues) => string {
  const tokens = parsePath(own.path);
  const variables = variablesOf(tokens);
  if (variables.length === 0) {
    const fixed = renderPath(tokens, () => undefined) || '/';
    return () => fixed;
  }
  const hasRival = createRivalTest(own, others, router.proxied);
  const misread = createReadBack(tokens, router);
  const separators = separatorsOf(tokens);
  const patterns = new Map(
    variables.map(({ name, pattern }) => [name, pattern && new RegExp(`^(?:${pattern})$`, 'i')]),
  );

  return (values) => {
    const spelled = new Map<string, string>();
    for (const variable of variables) {
      const { argument = variable.name, value } = values.get(variable.name) ?? {};
      if (value === undefined || value === null) {
        if (variable.optional) continue;
        throw new ToolError(`${argument}: is part of the path, so it needs a value.`);
      }
      const text = encodeValue(variable, argument, value, separators);
      const pattern = patterns.get(variable.name);
      if (pattern && !pattern.test(text)) throw new ToolError(`${argument}: must match ${variable.pattern}.`);
      spelled.set(variable.name, text);
    }
    const path = renderPath(tokens, ({ name }) => spelled.get(name)) || '/';
    const refuse = (names: string[], why: string): never => {
      const given = names.map((name) => values.get(name)?.argument ?? name);
      throw new ToolError(`${given.join(', ')}: ${why}, so the request was not sent.`);
    };
    if (hasRival(path)) refuse([...patterns.keys()], 'this value makes the path of another route');
    const lost = misread(path, spelled);
    if (lost.length > 0) refuse(lost, `the application would read other values from its path ${own.path}`);
    return path;
  };
}
