import type { RoutesOptions } from '../../api/options/options.js';
import { ProjectError } from '../../api/errors/problem.js';
import type { OpenCatalog } from '../../catalog/catalog.js';
import { FRAMING_HEADER, VERB_HEADER } from './headers.js';

export function invalidRoutes(message: string, fix: string): ProjectError {
  return new ProjectError({ code: 'invalid-routes', message, fix });
}

function missing({ data, locations }: OpenCatalog): ProjectError {
  const routed = data.entries.filter((entry) => entry.kind === 'tool' && entry.route);
  const more = routed.length > 1 ? ` The same goes for ${routed.length - 1} more.` : '';
  return new ProjectError({
    code: 'routes-missing',
    subject: routed[0]?.label,
    location: locations?.entries[data.entries.indexOf(routed[0]!)],
    message: `This is a controller's method, which is only ever called through its application, and \`routes\` names none.${more}`,
    fix: 'Set `routes: { entry }` to the file that starts it, `routes: { app }` to the application or an async function that makes it, or `routes: { url }` to where it listens.',
  });
}

function checkUrl(text: string): void {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && !url.search && !url.hash) return;
  // The text is not quoted, as it may hold a password.
  throw invalidRoutes(
    '`routes.url` is not an http or https URL without a query.',
    'Write it like http://localhost:3000.',
  );
}

function checkForwarded(name: string, remote: boolean): void {
  const fix = 'Take it out of `routes.forwardHeaders`.';
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) throw invalidRoutes(`${JSON.stringify(name)} is not a header's name.`, fix);
  if (FRAMING_HEADER.test(name)) throw invalidRoutes(`${name} describes the MCP request itself, not the route's.`, fix);
  if (VERB_HEADER.test(name)) throw invalidRoutes(`${name} would let a caller choose another route.`, fix);
  if (remote && name.toLowerCase() === 'authorization') {
    throw invalidRoutes(
      "The caller's Authorization header never goes to `routes.url`: MCP forbids passing a token on.",
      "Use `routes.app`, or send a credential of the server's own from `routes.headers`.",
    );
  }
}

/** Checks how `routes` says to reach the application, before any of that is run. */
export function checkRouteSource(options: RoutesOptions = {}): void {
  const given = (['app', 'entry', 'url'] as const).filter((key) => options[key]);
  if (given.length > 1)
    throw invalidRoutes(`\`routes\` has both \`${given[0]}\` and \`${given[1]}\`.`, 'Keep one of them.');
  if (options.entry || !(options.mount || options.port !== undefined)) return;
  throw invalidRoutes(
    `${options.mount ? '`routes.mount` and --mount need' : '`routes.port` needs'} \`routes.entry\`.`,
    "Set `routes: { entry: 'src/main.ts' }` to the file that starts the application.",
  );
}

export function checkRoutesOptions(options: RoutesOptions | undefined, catalog: OpenCatalog): RoutesOptions {
  if (!options?.app && !options?.entry && !options?.url) throw missing(catalog);
  checkRouteSource(options);
  if (options.url) checkUrl(options.url);
  for (const name of options.forwardHeaders ?? []) checkForwarded(name, Boolean(options.url));
  return options;
}
