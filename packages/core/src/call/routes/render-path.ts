import type { PathToken, PathVariable } from './path-pattern.js';

type Spell = (variable: PathVariable) => string | undefined;

/** A route's own text, as a request carries it. */
export const encodeLiteral = (text: string): string => text.replaceAll(/[^!-~]+|[?#]/g, encodeURIComponent);

/** Writes a path. An optional part is left out unless each of its variables has a value. */
export function renderPath(tokens: PathToken[], spell: Spell): string {
  const parts = tokens.map((token) => {
    if (token.kind === 'variable') return spell(token);
    if (token.kind === 'text') return encodeLiteral(token.text);
    if (token.kind === 'quantifier') return token.text === '+' ? '+' : '';
    const needed = token.tokens.filter((inner) => inner.kind === 'variable');
    return needed.every((variable) => spell(variable) !== undefined) ? renderPath(token.tokens, spell) : '';
  });
  return parts.join('');
}
