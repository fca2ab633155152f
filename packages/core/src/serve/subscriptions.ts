import { ResourceNotFoundError, type Result, type ServerEvent } from '@modelcontextprotocol/server';
import type { Dispatcher } from './dispatch/dispatcher.js';
import type { Exchange } from './dispatch/exchange.js';
import { invalidParams } from './dispatch/failures.js';

const MAX_SUBSCRIPTIONS = 1000;

/** What the servers of both lines of the SDK can send. */
export interface Notifier {
  sendResourceUpdated(params: { uri: string }): Promise<void>;
  sendToolListChanged(): Promise<void>;
  sendPromptListChanged(): Promise<void>;
  sendResourceListChanged(): Promise<void>;
}

/** The change notices of one lasting connection. */
export interface Subscriptions {
  'resources/subscribe'(uri: string, exchange: Exchange): Promise<Result>;
  'resources/unsubscribe'(uri: string): Result;
  /** Never throws. */
  deliver(this: void, event: ServerEvent): void;
}

export const SUBSCRIPTION_METHODS = ['resources/subscribe', 'resources/unsubscribe'] as const;

/**
 * A 2025 client subscribes here. A 2026 client's filter is the SDK's to apply, so it is handed every update that it may
 * see: `listener` gives that client, on such a connection.
 */
export function createSubscriptions(
  dispatcher: Dispatcher,
  server: Notifier,
  listener: () => Exchange | undefined,
): Subscriptions {
  const uris = new Set<string>();

  async function send(event: ServerEvent): Promise<void> {
    if (event.kind === 'tools_list_changed') return server.sendToolListChanged();
    if (event.kind === 'prompts_list_changed') return server.sendPromptListChanged();
    if (event.kind === 'resources_list_changed') return server.sendResourceListChanged();
    const { uri } = event;
    const exchange = listener();
    if (exchange ? await dispatcher.mayWatch(uri, exchange) : uris.has(uri)) await server.sendResourceUpdated({ uri });
  }

  return {
    async 'resources/subscribe'(uri, exchange) {
      if (!(await dispatcher.mayWatch(uri, exchange))) throw new ResourceNotFoundError(uri);
      if (uris.size >= MAX_SUBSCRIPTIONS) throw invalidParams(`The limit is ${MAX_SUBSCRIPTIONS} subscriptions.`);
      uris.add(uri);
      return {};
    },
    'resources/unsubscribe'(uri) {
      uris.delete(uri);
      return {};
    },
    // It fails only for a client that has gone, or that was never told of that kind of list.
    deliver: (event) => void send(event).catch(() => {}),
  };
}
