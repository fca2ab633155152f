/** The variables of a URI that a template matches, decoded. */
export type UriMatcher = (uri: string) => Record<string, unknown> | undefined;

/** A template with several open-ended variables backtracks, so the length of what it is tried on has a bound. */
const MAX_URI_LENGTH = 8192;

const escape = (text: string): string => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export const isTemplate = (uri: string): boolean => /\{[^{}]+\}/.test(uri);

interface Variable {
  name: string;
  /** What parts the items of an exploded variable. */
  separator?: string;
}

/** The pattern for one variable, by RFC 6570's operator and its place in the expression. */
function patternOf(operator: string, { name, separator }: Variable, isFirst: boolean): string {
  switch (operator) {
    case '+':
      return isFirst ? '(.+?)' : ',(.+?)';
    case '#':
      return isFirst ? '(?:#(.+?))?' : '(?:,(.+?))?';
    case '/':
      return separator ? '(?:/([^?#]+?))?' : '(?:/([^/?#]+))?';
    case '.':
      return separator ? '(?:\\.([^/?#]+))?' : '(?:\\.([^./?#]+))?';
    case ';':
      return `(?:;${escape(name)}=([^;/?#]*))?`;
    default:
      return isFirst ? '([^/?#]+?)' : ',([^/?#]+?)';
  }
}

/** Reads RFC 6570 backwards. A query's variables are optional, and come in any order. */
export function uriMatcher(template: string): UriMatcher {
  const captured: Variable[] = [];
  const inQuery = new Map<string, Variable>();
  let [source, queryGroup] = ['', -1];
  for (const [index, part] of template.split(/\{([^{}]+)\}/).entries()) {
    if (index % 2 === 0) {
      source += escape(part);
      continue;
    }
    const operator = /^[+#./;?&]/.exec(part)?.[0] ?? '';
    for (const [position, spec] of part.slice(operator.length).split(',').entries()) {
      const separator = spec.endsWith('*') ? (operator === '/' || operator === '.' ? operator : ',') : undefined;
      const variable = { name: spec.replace(/\*$|:\d+$/, '').trim(), separator };
      if (operator !== '?' && operator !== '&') {
        source += patternOf(operator, variable, position === 0);
        captured.push(variable);
        continue;
      }
      inQuery.set(variable.name, variable);
      if (queryGroup >= 0) continue;
      source += `(?:\\${operator}([^#]*))?`;
      queryGroup = captured.push({ name: '' });
    }
  }
  const pattern = new RegExp(`^${source}$`);

  const read = (match: RegExpExecArray): Record<string, unknown> | undefined => {
    const found = new Map<string, unknown>();
    for (const [index, { name, separator }] of captured.entries()) {
      const text = match[index + 1];
      if (text === undefined || index + 1 === queryGroup) continue;
      found.set(name, separator ? text.split(separator).map(decodeURIComponent) : decodeURIComponent(text));
    }
    const query = new URLSearchParams(match[queryGroup] ?? '');
    for (const name of new Set(query.keys())) {
      if (!inQuery.has(name)) return undefined;
      const values = query.getAll(name);
      found.set(name, inQuery.get(name)!.separator || values.length > 1 ? values : values[0]);
    }
    return Object.fromEntries(found);
  };

  return (uri) => {
    const match = uri.length <= MAX_URI_LENGTH && pattern.exec(uri);
    try {
      return match ? read(match) : undefined;
    } catch {
      // A malformed escape names no resource.
      return undefined;
    }
  };
}
