import type { IncomingMessage, ServerResponse } from 'node:http';
import { type Exchange, repeat } from './exchange.js';
import type { Sessions } from './sessions.js';

const ACKNOWLEDGEMENT = '"notifications/subscriptions/acknowledged"';
const LIST_CHANGES = ['tools', 'resources', 'prompts']
  .map((kind) => `event: message\ndata: {"jsonrpc":"2.0","method":"notifications/${kind}/list_changed"}\n\n`)
  .join('');

interface Stream {
  exchange: Exchange;
  client: ServerResponse;
  source?: IncomingMessage;
}

/** Whole events only, so that a change of source cannot cut one in two. */
function feed(stream: Stream, source: IncomingMessage, again: boolean): void {
  let pending = '';
  stream.source = source;
  source.setEncoding('utf8').on('data', (chunk: string) => {
    const events = (pending + chunk).split(/(?<=\n\r?\n)/);
    pending = /\n\r?\n$/.test(events.at(-1)!) ? '' : events.pop()!;
    for (const event of events) if (!again || !event.includes(ACKNOWLEDGEMENT)) stream.client.write(event);
  });
  // A version that dies breaks off instead, and then the client keeps its stream for the next one.
  source.on('end', () => stream.source === source && stream.client.end()).on('error', () => {});
}

/** The streams on which clients wait for notices. They outlive each version. */
export class Streams {
  readonly #relayed = new Set<Stream>();
  readonly #own = new Set<ServerResponse>();

  constructor(private readonly sessions: Sessions) {}

  relay(exchange: Exchange, source: IncomingMessage, client: ServerResponse): void {
    const stream: Stream = { exchange, client };
    this.#relayed.add(stream);
    client.on('close', () => {
      this.#relayed.delete(stream);
      stream.source?.destroy();
    });
    client.flushHeaders();
    feed(stream, source, false);
  }

  /** A stateless server has no stream for a 2025 client, which would then never hear of a reload. */
  provide(client: ServerResponse): void {
    client.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' }).flushHeaders();
    this.#own.add(client.on('close', () => this.#own.delete(client)));
  }

  /** Resolves once the version at `port` has every stream, and so can tell them of the change. */
  async moveTo(port: number): Promise<void> {
    for (const client of this.#own) client.write(LIST_CHANGES);
    await Promise.all(Array.from(this.#relayed, (stream) => this.#move(stream, port).catch(() => stream.client.end())));
  }

  async #move(stream: Stream, port: number): Promise<void> {
    stream.source?.destroy();
    stream.source = undefined;
    const headers = await this.sessions.headersFor(port, stream.exchange.headers);
    const source = await repeat(port, { ...stream.exchange, headers });
    if (source.statusCode === 200 && this.#relayed.has(stream)) return feed(stream, source, true);
    source.destroy();
    stream.client.end();
  }
}
