// Which of the headers that a route reads are arguments.
import type { Problem } from '../../api/errors/problem.js';
import type { McpAppOptions } from '../../api/options/options.js';
import { FRAMING_HEADER, isSetByOptions, VERB_HEADER } from '../../call/routes/headers.js';

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** The headers that a model must never choose, each with the end of the sentence "It …". */
const FORBIDDEN: [RegExp, string][] = [
  [
    /authorization$|^cookie2?$|api[-_]?key|(?:auth|access|refresh|id|csrf|xsrf|session|security)-token|^(?:x-)?token$|secret|password/,
    'is a credential',
  ],
  [FRAMING_HEADER, "describes the request's own body or connection"],
  [VERB_HEADER, 'could choose the route of another verb'],
  [/^(?:host|x-host|x-(?:original|rewrite)-ur[il])$/, 'could choose another route'],
  [/^(?:accept|(?:x-)?(?:api-|accept-)?version)$/, 'could choose the route of another version'],
  [/forwarded|^(?:via|user-agent)$|(?:real|client|connecting)-ip$/, 'says who the caller is'],
];

/** The server fills these in, wherever a caller has them. */
const FILLED = /^(?:authorization|host|user-agent|accept|content-(?:type|length)|x-forwarded-for)$/;

const lower = (names: string[] = []): string[] => names.map((name) => name.toLowerCase());

export function forbiddenBecause(name: string, { routes }: McpAppOptions): string | undefined {
  if (!NAME.test(name)) return "is not a header's name";
  if (lower(routes?.forwardHeaders).includes(name)) return 'is in `routes.forwardHeaders` too';
  // Many servers read an underscore as a hyphen.
  return FORBIDDEN.find(([pattern]) => pattern.test(name.replaceAll('_', '-')))?.[1];
}

export function headerArgumentProblems(options: McpAppOptions): Problem[] {
  return lower(options.headerArguments).flatMap((name) => {
    const reason = forbiddenBecause(name, options);
    if (!reason) return [];
    const fix = "Take it out. `routes.headers` sets a header, and `routes.forwardHeaders` passes on the caller's.";
    return {
      code: 'invalid-header-argument',
      message: `"${name}" in \`headerArguments\` ${reason}, so a model cannot give it.`,
      fix,
    };
  });
}

export const isHeaderArgument = (name: string, { headerArguments }: McpAppOptions): boolean =>
  lower(headerArguments).includes(name);

/** Whether the server sends a header by itself. */
export const isSentByServer = (name: string, { routes }: McpAppOptions): boolean =>
  FILLED.test(name) || isSetByOptions(name, routes);
