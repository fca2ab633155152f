import type { Gate } from '../access/gate.js';
import type { Reply } from '../access/reply.js';
import { type GuardedEntry, hasScopes } from '../access/visibility.js';
import { isRecord } from '../../api/json.js';
import type { Dispatcher } from '../dispatch/dispatcher.js';
import type { Origin } from '../dispatch/exchange.js';
import type { ServedRegistry } from '../dispatch/served-registry.js';

const MAX_WATCHED = 1000;

function entryOf(message: unknown, served: ServedRegistry): GuardedEntry | undefined {
  if (!isRecord(message) || !isRecord(message['params'])) return undefined;
  const { method } = message;
  const { name, uri, ref, arguments: args } = message['params'];
  if (method === 'completion/complete' && isRecord(ref)) {
    const { prompts, resources } = served.registry;
    return ref['type'] === 'ref/prompt' ? prompts.get(ref['name'] as string) : resources.get(ref['uri'] as string);
  }
  if (typeof uri === 'string' && (method === 'resources/read' || method === 'resources/subscribe')) {
    return served.registry.findResource(uri)?.resource;
  }
  if (typeof name !== 'string') return undefined;
  if (method === 'tools/call') return served.findTool(name, isRecord(args) ? args : {}).tool;
  return method === 'prompts/get' ? served.registry.prompts.get(name) : undefined;
}

/** The 403 that tells a client which scopes to get. The pipeline would refuse the call too, but cannot set a status. */
export async function scopeChallenge(
  body: unknown,
  origin: Origin,
  dispatcher: Dispatcher,
  gate: Gate,
): Promise<Reply | undefined> {
  for (const message of [body].flat()) {
    const entry = entryOf(message, dispatcher.served);
    if (!entry?.scopes || hasScopes(origin.caller, entry.scopes)) continue;
    const access = await dispatcher.access(entry, { ...origin, era: 'modern' });
    if (access === 'needs-scopes') return gate.challenge(origin.caller, entry.scopes);
  }
  return undefined;
}

/** The SDK serves `subscriptions/listen` by itself, so what the caller may not read is taken out of the request. */
export async function narrowSubscriptions(params: unknown, origin: Origin, dispatcher: Dispatcher): Promise<void> {
  const filter = isRecord(params) ? params['notifications'] : undefined;
  if (!isRecord(filter) || !Array.isArray(filter['resourceSubscriptions'])) return;
  const uris: unknown[] = filter['resourceSubscriptions'].slice(0, MAX_WATCHED);
  const allowed = await Promise.all(
    uris.map(async (uri) => typeof uri !== 'string' || dispatcher.mayWatch(uri, { ...origin, era: 'modern' })),
  );
  filter['resourceSubscriptions'] = uris.filter((_, at) => allowed[at]);
}
