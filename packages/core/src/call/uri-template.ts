import {
  captured,
  literal,
  longest,
  matchWhole,
  optional,
  type Pattern,
  repeated,
  shortest,
} from './linear-pattern.js';

/** The variables of a URI that a template matches, decoded. The URI has been through `encodedUri`. */
export type UriMatcher = (uri: string) => Record<string, unknown> | undefined;

/** No web server takes a longer one either. */
const MAX_URI_LENGTH = 8192;

export const isTemplate = (uri: string): boolean => /\{[^{}]+\}/.test(uri);

/** A URI as RFC 6570 writes it: what a URI cannot hold is percent-encoded, and an escape is in upper case. */
export function encodedUri(uri: string): string {
  // Through a buffer, since `encodeURIComponent` throws on half of a surrogate pair.
  return uri.replaceAll(/%[\da-f]{2}|[^\w\-.~:/?#[\]@!$&'()*+,;=%]+/gi, (text) =>
    text.startsWith('%') ? text.toUpperCase() : encodeURIComponent(Buffer.from(text).toString()),
  );
}

const decodeInQuery = (text: string): string => new URLSearchParams(`_=${text}`).get('_')!;

interface Variable {
  name: string;
  /** What parts the items of an exploded variable. */
  separator?: string;
}

/** The pattern for one variable, by RFC 6570's operator and its place in the expression. */
function patternOf(operator: string, { name, separator }: Variable, isFirst: boolean): Pattern {
  switch (operator) {
    case '#':
      return optional(literal(isFirst ? '#' : ','), captured(shortest('')));
    case '/':
      return optional(literal('/'), captured(separator ? shortest('?#') : longest('/?#')));
    case '.':
      return optional(literal('.'), captured(longest(separator ? '/?#' : './?#')));
    case ';': {
      const pair = [...literal(`;${name}`), ...optional(literal('='), optional(longest(';/?#')))];
      return optional(captured(separator ? repeated(pair) : pair));
    }
    default:
      return [...literal(isFirst ? '' : ','), ...captured(shortest(operator === '+' ? '' : '/?#'))];
  }
}

/** The `name=value` pairs of a query, or those after `;`. The values are not yet decoded. */
function pairsOf(text: string, separator: string): Map<string, string[]> {
  const pairs = new Map<string, string[]>();
  for (const pair of text.split(separator).filter(Boolean)) {
    const [key, ...rest] = pair.split('=');
    const name = decodeInQuery(key!);
    if (!pairs.has(name)) pairs.set(name, []);
    pairs.get(name)!.push(rest.join('='));
  }
  return pairs;
}

/**
 * Reads RFC 6570 backwards. A query's variables are optional, and come in any order. A variable for which `isList` is
 * true is split at its commas before it is decoded, so that an item may hold one as `%2C`.
 */
export function uriMatcher(template: string, isList: (name: string) => boolean): UriMatcher {
  const variables: (Variable & { operator: string })[] = [];
  const inQuery = new Map<string, Variable>();
  const pattern: Pattern = [];
  let queryAt = -1;
  for (const [index, part] of template.split(/\{([^{}]+)\}/).entries()) {
    if (index % 2 === 0) {
      pattern.push(...literal(encodedUri(part)));
      continue;
    }
    const operator = /^[+#./;?&]/.exec(part)?.[0] ?? '';
    for (const [position, spec] of part.slice(operator.length).split(',').entries()) {
      const separator = spec.endsWith('*') ? (operator === '/' || operator === '.' ? operator : ',') : undefined;
      const variable = { name: spec.replace(/\*$|:\d+$/, '').trim(), separator, operator };
      if (operator !== '?' && operator !== '&') {
        pattern.push(...patternOf(operator, variable, position === 0));
        variables.push(variable);
        continue;
      }
      inQuery.set(variable.name, variable);
      if (queryAt >= 0) continue;
      pattern.push(...optional(literal(operator), captured(optional(longest('#')))));
      queryAt = variables.push({ name: '', operator }) - 1;
    }
  }

  const valueOf = ({ name, separator }: Variable, texts: string[], decode: (text: string) => string): unknown => {
    if (separator || texts.length > 1) return texts.map(decode);
    const whole = decode(texts[0]!);
    // A blank stands for no value, and a list may also come as JSON.
    return whole && isList(name) && !whole.trimStart().startsWith('[') ? texts[0]!.split(',').map(decode) : whole;
  };

  const read = (match: (string | undefined)[]): Record<string, unknown> | undefined => {
    const found = new Map<string, unknown>();
    for (const [index, variable] of variables.entries()) {
      const text = match[index];
      if (text === undefined || index === queryAt) continue;
      const given = variable.operator === ';' ? [...pairsOf(text, ';').values()].flat() : [text];
      const texts = given.flatMap((each) => (variable.separator ? each.split(variable.separator) : each));
      found.set(variable.name, valueOf(variable, texts, decodeURIComponent));
    }
    for (const [name, texts] of pairsOf(match[queryAt] ?? '', '&')) {
      if (!inQuery.has(name)) return undefined;
      found.set(name, valueOf(inQuery.get(name)!, texts, decodeInQuery));
    }
    return Object.fromEntries(found);
  };

  return (uri) => {
    const match = uri.length <= MAX_URI_LENGTH && matchWhole(pattern, uri);
    try {
      return match ? read(match) : undefined;
    } catch {
      // A malformed escape names no resource.
      return undefined;
    }
  };
}
