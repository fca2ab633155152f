function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

const TOKEN = /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|\(\?P<|[{}\]]/gs;
const PYTHON: Record<string, string> = { '\\A': '^', '\\Z': '$', '\\z': '$', '(?P<': '(?<' };

function mendEscape(escape: string): string {
  if (/[a-z\d]/i.test(escape) || compiles(escape)) return escape;
  return `\\u${escape.charCodeAt(1).toString(16).padStart(4, '0')}`;
}

function mendToken(token: string): string {
  if (token.length === 1) return `\\${token}`;
  if (!token.startsWith('[')) return PYTHON[token] ?? mendEscape(token);
  return token.replaceAll(/\\[wds]-(?!\])|-(?=\\[wds])|\\./gis, (part) =>
    part.length === 2 ? mendEscape(part) : `${part.slice(0, -1)}\\-`,
  );
}

/**
 * The pattern as JavaScript's Unicode mode reads it, if it has such a form. That mode refuses what other engines let
 * pass, such as `\_` and `[\w-.]`, and servers in other languages publish those.
 */
export function unicodePattern(pattern: string): string | undefined {
  if (compiles(pattern)) return pattern;
  const mended = pattern.replaceAll(TOKEN, mendToken);
  return compiles(mended) ? mended : undefined;
}
