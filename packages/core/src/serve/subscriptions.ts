import { AsyncResource } from 'node:async_hooks';
import { ResourceNotFoundError, type Result, type ServerEvent } from '@modelcontextprotocol/server';
import type { Dispatcher } from './dispatch/dispatcher.js';
import type { Exchange } from './dispatch/exchange.js';
import { invalidParams } from './dispatch/failures.js';
import type { Hold } from './limits/hold.js';

const MAX_SUBSCRIPTIONS = 1000;
/** With the number, this bounds what a connection keeps. No web server takes a longer one either. */
const MAX_URI_LENGTH = 8192;

const costOf = (uri: string): number => 2 * uri.length + 64;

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

/** Who is at the other end of a lasting connection. */
export interface Subscriber {
  /** Gives a 2026 client. Its filter is the SDK's to apply, so it is handed every update that it may see. */
  listener?(this: void): Exchange | undefined;
  /** The connection's part of the budget, which grows with each subscription. */
  hold?: Hold;
}

/** A 2025 client subscribes here. */
export function createSubscriptions(
  dispatcher: Dispatcher,
  server: Notifier,
  { listener, hold }: Subscriber,
): Subscriptions {
  const uris = new Set<string>();

  async function send(event: ServerEvent): Promise<void> {
    if (event.kind === 'tools_list_changed') return server.sendToolListChanged();
    if (event.kind === 'prompts_list_changed') return server.sendPromptListChanged();
    if (event.kind === 'resources_list_changed') return server.sendResourceListChanged();
    const { uri } = event;
    const exchange = listener?.();
    if (exchange ? await dispatcher.mayWatch(uri, exchange) : uris.has(uri)) await server.sendResourceUpdated({ uri });
  }

  return {
    async 'resources/subscribe'(uri, exchange) {
      if (!(await dispatcher.mayWatch(uri, exchange))) throw new ResourceNotFoundError(uri);
      if (uris.has(uri)) return {};
      if (uri.length > MAX_URI_LENGTH) throw invalidParams(`The limit is ${MAX_URI_LENGTH} characters in a URI.`);
      if (uris.size >= MAX_SUBSCRIPTIONS) throw invalidParams(`The limit is ${MAX_SUBSCRIPTIONS} subscriptions.`);
      uris.add(uri);
      hold?.resize(hold.bytes + costOf(uri));
      return {};
    },
    'resources/unsubscribe'(uri) {
      if (uris.delete(uri)) hold?.resize(hold.bytes - costOf(uri));
      return {};
    },
    // It fails only for a client that has gone, or that was never told of that kind of list.
    // It is bound, so that `visible` is not asked in the async context of the call that made the change.
    deliver: AsyncResource.bind((event: ServerEvent) => void send(event).catch(() => {})),
  };
}
