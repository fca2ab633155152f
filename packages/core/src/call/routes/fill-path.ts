import { ToolError } from '../../api/errors/tool-error.js';
import { mayCompete, type MountedRoute } from './mounted-route.js';
import { matcherOf, parsePath, type PathToken, type PathVariable, shapeOf, variablesOf } from './path-pattern.js';
import { encodeText, textOf } from './value-text.js';

/** By path variable: its value, and the argument that gave it. */
export type PathValues = Map<string, { argument: string; value: unknown }>;

/** No route has this text, so only a variable matches it. */
const ANY_VALUE = '\0';
const ANY_SEGMENTS = Array.from({ length: 16 }, () => ANY_VALUE).join('/');

type Spell = (variable: PathVariable) => string | undefined;

function render(tokens: PathToken[], spell: Spell): string {
  const parts = tokens.map((token) => {
    if (token.kind === 'variable') return spell(token);
    if (token.kind === 'text') return token.text.replaceAll(/[^!-~]+|[?#]/g, encodeURIComponent);
    if (token.kind === 'quantifier') return token.text === '+' ? '+' : '';
    const needed = token.tokens.filter((inner) => inner.kind === 'variable');
    return needed.every((variable) => spell(variable) !== undefined) ? render(token.tokens, spell) : '';
  });
  return parts.join('');
}

function encodeValue({ wildcard, pattern }: PathVariable, argument: string, value: unknown): string {
  const text = Array.isArray(value) ? value.map(textOf).join(wildcard ? '/' : ',') : textOf(value);
  const segments = wildcard ? text.split('/') : [text];
  // A proxy may decode a slash before it resolves dots, so those are refused inside a value too.
  if (segments.includes('') || /(?:^|[/\\])\.\.?(?:[/\\]|$)/.test(text)) {
    throw new ToolError(`${argument}: is part of a path, so it cannot be empty or have "." or ".." as a segment.`);
  }
  if (pattern && /\.[*+]|\/(?![^[]*\])/.test(pattern)) return text.split('/').map(encodeText).join('/');
  // Routers test a pattern on the path as it is sent, so what a path may hold as it is stays so.
  const encoded = segments.map(encodeText).join('/');
  return pattern ? encoded.replaceAll(/%(?:40|3A|2C|2B|3D|24)/g, decodeURIComponent) : encoded;
}

function matcherOrNone({ path, regex }: MountedRoute): RegExp | undefined {
  try {
    return regex ? new RegExp(path, 'i') : matcherOf(path);
  } catch {
    // No router could have compiled it either.
    return undefined;
  }
}

/** Most routers match the path as sent, Fastify decodes it first, and a proxy may decode its slashes too. */
function readingsOf(path: string, proxied: boolean): string[] {
  if (!path.includes('%')) return [path];
  const segments = path.split('/').map((segment) => {
    try {
      return decodeURIComponent(segment);
    } catch {
      return segment;
    }
  });
  const decoded = segments.map((segment) => segment.replaceAll('/', '%2F')).join('/');
  return proxied ? [path, decoded, segments.join('/').replaceAll(/\/+/g, '/')] : [path, decoded];
}

function anyPathOf(tokens: PathToken[]): string[] {
  return readingsOf(
    render(tokens, ({ wildcard }) => (wildcard ? ANY_SEGMENTS : ANY_VALUE)),
    false,
  );
}

/** Whether `other` matches every path of `own`. */
export function covers(other: MountedRoute, own: MountedRoute): boolean {
  const matcher = matcherOrNone(other);
  return anyPathOf(parsePath(own.path)).some((reading) => matcher?.test(reading));
}

/** Makes the function that writes `own`'s path, and refuses values that would take the request to one of `others`. */
export function createPathFiller(
  own: MountedRoute,
  others: MountedRoute[],
  proxied: boolean,
): (values: PathValues) => string {
  const tokens = parsePath(own.path);
  const variables = variablesOf(tokens);
  if (variables.length === 0) {
    const fixed = render(tokens, () => undefined) || '/';
    return () => fixed;
  }
  // A route that matches whatever the values are, such as a catch-all, is not chosen by them.
  const anyPath = anyPathOf(tokens);
  const shape = shapeOf(own.path);
  const rivals = others
    .filter((other) => mayCompete(own, other) && (other.regex || shapeOf(other.path) !== shape))
    .flatMap((other) => matcherOrNone(other) ?? [])
    .filter((matcher) => !anyPath.some((reading) => matcher.test(reading)));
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
      const text = encodeValue(variable, argument, value);
      const pattern = patterns.get(variable.name);
      if (pattern && !pattern.test(text)) throw new ToolError(`${argument}: must match ${variable.pattern}.`);
      spelled.set(variable.name, text);
    }
    const path = render(tokens, ({ name }) => spelled.get(name)) || '/';
    if (readingsOf(path, proxied).some((reading) => rivals.some((rival) => rival.test(reading)))) {
      const names = variables.map(({ name }) => values.get(name)?.argument ?? name).join(', ');
      throw new ToolError(`${names}: this value makes the path of another route, so the request was not sent.`);
    }
    return path;
  };
}
