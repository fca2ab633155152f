// Decides which of the entry's servers is the application's. The first to listen may be one for metrics.
import { ProjectError } from '../api/errors/problem.js';
import type { HostRoute } from '../api/runtime.js';
import { hiddenRouteHost } from '../call/routes/hidden-routes.js';
import type { HostStack } from '../call/routes/hosts.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import type { EntryServer } from './servers.js';

/** One application, which may listen on several servers. */
export interface Candidate {
  /** The framework's application, or the server itself if the framework is not known. */
  app: object;
  isKnown: boolean;
  servers: EntryServer[];
}

export const portOf = ({ address }: EntryServer): number | undefined =>
  typeof address === 'string' ? undefined : address.port;

export const describePorts = ({ servers }: Candidate): string =>
  [...new Set(servers.map((each) => portOf(each) ?? (each.address as string)))].join(' and ');

/** Without its variables' names and its last slash. */
const shapeOf = (path: unknown): string => String(path).replaceAll(/:\w+/g, ':').replace(/\/$/, '');

/** How many of the catalog's entries an application is seen to have. Not every framework lists its routes. */
export function countEntries({ data, classes }: OpenCatalog, stack: HostStack): number {
  const routed = data.entries.flatMap((entry) =>
    entry.kind === 'tool' && entry.route ? { ...entry.route, entry } : [],
  );
  // With no routes to serve, what matters is the container.
  if (routed.length === 0) return hiddenRouteHost(stack) ? 1 : 0;
  const listed: HostRoute[] = [...(stack.routes() ?? []), ...(stack.member('routerRoutes')?.() ?? [])];
  const owners = new Set(listed.map(({ owner }) => owner));
  const plain = listed.filter(({ owner }) => !owner).map(({ verb, path }) => [verb.toUpperCase(), shapeOf(path)]);
  return routed.filter(({ entry, verb, path }) => {
    const tail = shapeOf(path);
    const isSame = ([otherVerb, whole]: string[]): boolean => otherVerb === verb && whole!.endsWith(tail);
    // Any path ends with that of a route at the root.
    return owners.has(classes[entry.class]) || (tail !== '' && plain.some(isSame));
  }).length;
}

export function ambiguous(candidates: Candidate[]): ProjectError {
  return new ProjectError({
    code: 'entry-ambiguous',
    message: `The entry starts several HTTP servers (on ${candidates.map(describePorts).join(', ')}), and nothing shows which has the routes.`,
    fix: 'Set `routes.port` to the port that the application asks for.',
  });
}

export function wrongPort(port: number, candidates: Candidate[]): ProjectError {
  return new ProjectError({
    code: 'entry-wrong-port',
    message: `No server of the entry asked for port ${port}. It asked for ${candidates.map(describePorts).join(', ')}.`,
    fix: 'Correct `routes.port`, or remove it.',
  });
}
