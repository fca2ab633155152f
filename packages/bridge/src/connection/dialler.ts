import type { Transport } from '@modelcontextprotocol/client';
import type { ServedApp } from '@class2mcp/core/internal/run';
import type { HttpTarget, ServerEntry, StdioTarget } from '../config/server-config.js';
import { expandTarget } from '../config/variables.js';
import { codeOf, describeFailure, statusOf } from '../transports/failures.js';
import { type HttpContext, sseTransport, type StreamEvents, streamableTransport } from '../transports/http.js';
import { ChildTransport } from '../transports/stdio.js';
import { ATTEMPT_MS, Link, type LinkContext, type Wire } from './link.js';

// A 2025 server may ignore the probe for the 2026 protocol. This is how long that delays its first start.
const STDIO_PROBE_MS = 5000;
const UNSUPPORTED_VERSION = -32022;

const eventsOf = (link: Link): StreamEvents => ({
  lost: (reason) => link.lose(reason),
  reopened: () => link.onToolsChanged?.(),
});

/** Hears of each link before it opens, so that it can be closed at any point. It throws to stop the attempt. */
type Adopt = (link: Link) => void;

/** Opens connections to one server, and remembers which protocol and transport it turned out to speak. */
export class Dialler {
  /** The transport of the last connection. */
  wire: Wire | undefined;
  #probeMs = STDIO_PROBE_MS;
  #dialled = false;

  constructor(
    private readonly entry: ServerEntry,
    private readonly context: LinkContext & HttpContext,
  ) {}

  async dial(adopt: Adopt): Promise<Link> {
    const target = expandTarget(this.entry, this.context.secrets);
    let link: Link;
    if (target.kind === 'stdio') link = await this.#overStdio(target, adopt);
    else if (target.kind === 'http') link = await this.#overHttp(target, adopt);
    else {
      link = new Link('in-memory', () => (target.app as ServedApp).connect() as Transport, this.context);
      adopt(link);
      await link.open(ATTEMPT_MS);
    }
    this.wire = link.wire;
    return link;
  }

  async #overStdio(target: StdioTarget, adopt: Adopt): Promise<Link> {
    const first = !this.#dialled;
    this.#dialled = true;
    const link = new Link(
      'stdio',
      () => new ChildTransport(target, (text) => this.context.secrets.scrub(text)),
      this.context,
    );
    adopt(link);
    try {
      const era = await link.open(this.#probeMs).catch((error: unknown) => link.explain(error));
      this.#probeMs = era === 'modern' ? ATTEMPT_MS : 0;
      return link;
    } catch (error) {
      // A 2026 server that started after the probe had timed out refuses the 2025 handshake.
      const wasSlow = codeOf(error) === UNSUPPORTED_VERSION;
      // Some 2025 servers exit on any message before `initialize`, so after each exit the probe is left out or put back.
      this.#probeMs = wasSlow ? ATTEMPT_MS : link.died && this.#probeMs > 0 ? 0 : STDIO_PROBE_MS;
      if (!first || !(wasSlow || link.died)) throw error;
      await link.close();
      return this.#overStdio(target, adopt);
    }
  }

  async #overHttp(target: HttpTarget, adopt: Adopt): Promise<Link> {
    const { context } = this;
    const open = async (wire: Wire, probeMs: number): Promise<Link> => {
      const transportFor = (link: Link): Transport =>
        wire === 'sse'
          ? sseTransport(target, context, eventsOf(link))
          : streamableTransport(target, context, eventsOf(link));
      const link = new Link(wire, transportFor, context);
      adopt(link);
      await link.open(probeMs);
      return link;
    };
    if (target.transport === 'sse') return open('sse', 0);
    try {
      return await open('streamable-http', ATTEMPT_MS).catch((error: unknown) => {
        // Some 2025 servers answer the probe with a 500, or with no JSON-RPC at all.
        const confused = (statusOf(error) ?? 0) >= 500 || describeFailure(error).includes('unusable reply');
        return confused ? open('streamable-http', 0) : Promise.reject(error);
      });
    } catch (error) {
      if (target.transport || ![400, 404, 405].includes(statusOf(error) ?? 0)) throw error;
      return open('sse', 0).catch(() => Promise.reject(error));
    }
  }
}
