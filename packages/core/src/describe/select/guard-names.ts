// Tells from a decorator's name whether a framework is likely to route or guard by it.
import { wordsOf } from '../entries/naming.js';

const VERB = '(?:get|post|put|patch|delete|del|head|options|all|sse|request)';

/** Each is matched against the name's words, in lower case and with a space between them. */
const ROUTES = [
  `^(?:http )?(?!request$)${VERB}(?: mapping| method)?$`,
  '^(?:query|mutation|subscription|resolve field|subscribe message|http method)$',
  '^(?:message|event) pattern$|^grpc (?:stream )?(?:method|call)$',
  '(?:^| )(?:controller|resolver|gateway|route|router|endpoint)$',
];
/** `@AdminTool` is the usual name of a mark that gives scopes, so there the word does not count. */
const GUARDS = [
  '(?:^| )(?:o?auth(?!ors?\\b)|guard|permission|permit|requir|middleware|intercept|throttl|rate ?limit|restrict|protect)',
  '(?:^| )(?:roles?|secured?|security|acl|rbac|scopes|policies|abilit(?:y|ies)|admins?(?! (?:tool|prompt)$)|jwt|csrf)(?: |$)',
  '(?:^| )(?:access control|logged in|api ?key)|^use(?: before| after|$)|^(?:hook|allow|can)$',
  '^deny(?: |$)|(?:^| )(?:privileg|can activate)|^(?:owner|staff|member)s? only$',
  '^(?:check|has|verify|ensure) (?:access|claims?|login|owner(?:ship)?|policy|scope|session|token)$',
];

const SAYS = { routes: new RegExp(ROUTES.join('|')), guards: new RegExp(GUARDS.join('|')) };

const spaced = (name: string): string => wordsOf(name.replaceAll(/[.:/-]/g, ' ')).join(' ');

/** `Api…` decorators document a guard, and `Skip…` ones lift it. An `ApiKey…` one is a guard itself. */
export const isExcusedName = (name: string): boolean => /^(?:api(?! key)|skip)(?: |$)/.test(spaced(name));

export function nameSays(name: string): keyof typeof SAYS | undefined {
  if (isExcusedName(name)) return undefined;
  const words = spaced(name);
  return SAYS.guards.test(words) ? 'guards' : SAYS.routes.test(words) ? 'routes' : undefined;
}
