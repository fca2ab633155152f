export interface PathVariable {
  kind: 'variable';
  name: string;
  /** An expression that the whole value must match. */
  pattern?: string;
  /** It takes any number of segments. */
  wildcard?: true;
}

export type PathToken =
  | PathVariable
  | { kind: 'text'; text: string }
  | { kind: 'optional'; tokens: PathToken[] }
  /** A `?` or `+` after text, which Express 4 reads as a regular expression does. */
  | { kind: 'quantifier'; text: string };

/** What a variable with no name is called. Nest 11 calls it the same. */
export const UNNAMED_VARIABLE = 'path';

const NAME = /^(?:"([^"]+)"|([\p{ID_Continue}$]+))/u;

/** The length of the parenthesised group that `text` starts with. */
function groupLength(text: string): number {
  for (let at = 0, depth = 0; text.startsWith('(') && at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '(') depth++;
    else if (text[at] === ')' && --depth === 0) return at + 1;
  }
  return 0;
}

function readVariable(text: string): { variable: PathVariable; optional: boolean; length: number } | undefined {
  const sigil = text[0] === '(' ? '' : text[0]!;
  const named = sigil ? NAME.exec(text.slice(1)) : null;
  let length = sigil.length + (named?.[0].length ?? 0);
  const group = sigil === '*' ? 0 : groupLength(text.slice(length));
  if (sigil === ':' ? !named : !sigil && !group) return undefined;
  const pattern = group ? text.slice(length + 1, length + group - 1).replaceAll(/^\^|(?<!\\)\$$/g, '') : undefined;
  length += group;
  const modifier = /^[?*+]?/.exec(text.slice(length))![0];
  const wildcard = sigil === '*' || /^[*+]$/.test(modifier) || /^\.?[*+]$/.test(pattern ?? '');
  const name = named?.[1] ?? named?.[2] ?? UNNAMED_VARIABLE;
  const variable: PathVariable = { kind: 'variable', name, ...(wildcard ? { wildcard } : { pattern }) };
  return { variable, optional: modifier === '?' || modifier === '*', length: length + modifier.length };
}

function addText(tokens: PathToken[], text: string): void {
  const last = tokens.at(-1);
  if (last?.kind === 'text') last.text += text;
  else tokens.push({ kind: 'text', text });
}

/** In `/users/:id?` the slash is as optional as the variable. */
function takeSeparator(tokens: PathToken[]): PathToken[] {
  const last = tokens.at(-1);
  if (last?.kind !== 'text' || !/[/.]$/.test(last.text)) return [];
  const text = last.text.at(-1)!;
  last.text = last.text.slice(0, -1);
  return [{ kind: 'text', text }];
}

/** Reads the path syntax of Express 4 and 5, Koa's router and Fastify, which do not contradict each other. */
export function parsePath(path: string): PathToken[] {
  const open: PathToken[][] = [[]];
  for (let at = 0; at < path.length; at++) {
    const [tokens, character] = [open.at(-1)!, path[at]!];
    const read = ':*('.includes(character) ? readVariable(path.slice(at)) : undefined;
    if (character === '\\' || path.startsWith('::', at)) addText(tokens, path[++at] ?? '');
    else if (read) {
      const { variable, optional, length } = read;
      tokens.push(optional ? { kind: 'optional', tokens: [...takeSeparator(tokens), variable] } : variable);
      at += length - 1;
    } else if (character === '{') {
      open.push([]);
      tokens.push({ kind: 'optional', tokens: open.at(-1)! });
    } else if (character === '}' && open.length > 1) {
      open.pop();
      if (path[at + 1] === '?') at++;
    } else if (character === '?' || character === '+') tokens.push({ kind: 'quantifier', text: character });
    else addText(tokens, character);
  }
  return open[0]!;
}

export function variablesOf(tokens: PathToken[], optional = false): (PathVariable & { optional: boolean })[] {
  return tokens.flatMap((token) => {
    if (token.kind === 'optional') return variablesOf(token.tokens, true);
    return token.kind === 'variable' ? [{ ...token, optional }] : [];
  });
}

function expressionOf(tokens: PathToken[]): string {
  const parts = tokens.map((token) => {
    if (token.kind === 'text') return token.text.replaceAll(/[.*+?^${}()|[\]\\]/g, '\\$&');
    if (token.kind === 'quantifier') return token.text;
    if (token.kind === 'optional') return `(?:${expressionOf(token.tokens)})?`;
    return token.wildcard ? '.*' : `(?:${token.pattern ?? '[^/]+'})`;
  });
  return parts.join('');
}

/** The same for two paths that differ only in letter case, a last slash or the names of their variables. */
export function shapeOf(path: string): string {
  return expressionOf(parsePath(path)).replace(/\/$/, '').toLowerCase();
}

export { joinPaths } from '../../api/paths.js';
