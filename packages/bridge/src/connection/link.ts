import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallToolResult,
  Client,
  type InputRequiredResult,
  type RequestOptions,
  type StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { isRecord } from '@class2mcp/core/internal';
import type { Lifecycle } from '../config/lifecycle.js';
import { describeFailure, isMethodNotFound, isRefused, isSessionLost } from '../transports/failures.js';
import type { ChildTransport } from '../transports/stdio.js';
import { type OpenRequest, tap, UNCHECKED_PAGE } from '../transports/tap.js';
import { answerRequests, type ClientRole } from './client-role.js';
import { type MirroredArgument, mirroredHeaders } from './mirrored-arguments.js';
import { OpenCalls } from './open-calls.js';
import { backoff } from './transition.js';

export type Wire = 'stdio' | 'streamable-http' | 'sse' | 'in-memory';

export interface LinkContext {
  serviceName: string;
  lifecycle: Lifecycle;
  role: ClientRole;
}

export const ATTEMPT_MS = 60_000;
const GOODBYE_MS = 1000;
const EXIT_REPORT_MS = 500;

function ownVersion(): string {
  try {
    return (createRequire(import.meta.url)('@class2mcp/bridge/package.json') as { version: string }).version;
  } catch {
    return '0.0.0';
  }
}

export const VERSION = ownVersion();

// The SDK's own schemas would drop what they do not know from a result.
const AS_SENT = {
  '~standard': {
    version: 1,
    vendor: 'class2mcp',
    validate: (value: unknown) => (isRecord(value) ? { value } : { issues: [{ message: 'not an object' }] }),
  },
} as const;

/** One connection, from its handshake to its end. It is never opened again. */
export class Link {
  onLost?: (reason: string) => void;
  onToolsChanged?: () => void;
  /** Why it ended, if it was not asked to. */
  lostBecause: string | undefined;
  readonly calls = new OpenCalls();
  readonly #client: Client;
  readonly #lifecycle: Lifecycle;
  readonly #transport: Transport;
  readonly #ended = new AbortController();
  #closing: Promise<void> | undefined;

  constructor(
    readonly wire: Wire,
    transportFor: (link: Link) => Transport,
    context: LinkContext,
  ) {
    const { capabilities, traces: openTelemetry } = context.role;
    const requests = new Map<unknown, OpenRequest>();
    this.#lifecycle = context.lifecycle;
    this.#client = new Client({ name: 'class2mcp-bridge', version: VERSION }, { capabilities, openTelemetry });
    answerRequests(this.#client, context, this.calls, requests);
    this.#transport = tap(transportFor(this), requests);
    this.#transport.onclose = () => {
      if (this.wire === 'stdio') this.lose((this.#transport as ChildTransport).failure);
    };
    this.#client.onclose = () => this.lose('The connection closed.');
    this.#client.setNotificationHandler('notifications/tools/list_changed', () => this.onToolsChanged?.());
  }

  get isModern(): boolean {
    return this.#client.getProtocolEra() === 'modern';
  }

  /** Whether the server's process started, and then ended by itself. */
  get died(): boolean {
    const { pid, failure } = this.#transport as ChildTransport;
    return pid !== undefined && failure !== undefined;
  }

  /** `probeMs` is how long to wait for a sign of the 2026 protocol. With 0, the server is not asked. */
  async open(probeMs: number): Promise<'modern' | 'legacy'> {
    const client = this.#client;
    client.setVersionNegotiation(probeMs > 0 ? { mode: 'auto', probe: { timeoutMs: probeMs } } : { mode: 'legacy' });
    await client.connect(this.#transport, { timeout: ATTEMPT_MS });
    if (!this.isModern) return 'legacy';
    if (client.getServerCapabilities()?.tools?.listChanged) {
      await new Promise<void>((tried) => void this.#staySubscribed(tried));
    }
    return 'modern';
  }

  async #staySubscribed(tried: () => void): Promise<void> {
    const { signal } = this.#ended;
    for (let round = 0, failures = 0; !signal.aborted; round++, failures++) {
      const began = performance.now();
      try {
        const { closed } = await this.#client.listen(
          { toolsListChanged: true },
          { timeout: this.#lifecycle.timeoutMs },
        );
        if (round > 0) this.onToolsChanged?.();
        tried();
        await closed;
      } catch (error) {
        if (isRefused(error)) this.lose(describeFailure(error));
        tried();
      }
      if (performance.now() - began > this.#lifecycle.maxBackoffMs) failures = 0;
      await sleep(backoff(failures, this.#lifecycle, Math.random()), null, { signal, ref: false }).catch(() => {});
    }
  }

  lose(reason: string | undefined): void {
    if (reason === undefined || this.lostBecause !== undefined || this.#ended.signal.aborted) return;
    this.lostBecause = reason;
    this.onLost?.(reason);
  }

  /** Ends the connection, after an error for which `neverRan` is true. */
  async giveUp(error: unknown): Promise<void> {
    if (this.wire === 'stdio') await this.#exitReport();
    this.lose(describeFailure(error));
  }

  /** Throws the error again, or, if the server's process has ended, an error that says how. */
  async explain(error: unknown): Promise<never> {
    if (this.wire !== 'stdio') throw error;
    if (isRefused(error)) await this.#exitReport();
    const { failure } = this.#transport as ChildTransport;
    throw failure === undefined ? error : new Error(failure);
  }

  /** Waits for the exit code and stderr of a dying process, which arrive after a write to it has failed. */
  async #exitReport(): Promise<void> {
    const end = performance.now() + EXIT_REPORT_MS;
    while (!this.lostBecause && !this.#closing && performance.now() < end) await sleep(5);
  }

  /** Whether the request that failed with this error provably did not run. If so, the connection is over. */
  neverRan(error: unknown): boolean {
    const hasSession = this.wire === 'sse' || this.#transport.sessionId !== undefined;
    return isRefused(error) || (hasSession && isSessionLost(error));
  }

  async heartbeat(): Promise<void> {
    const method = this.isModern ? 'server/discover' : 'ping';
    try {
      await this.#client.request({ method }, AS_SENT, { timeout: this.#lifecycle.timeoutMs });
    } catch (error) {
      if (!isMethodNotFound(error)) throw error;
    }
  }

  async toolPage(cursor: unknown): Promise<{ tools?: unknown; nextCursor?: unknown; ttlMs?: unknown }> {
    if (!this.#client.getServerCapabilities()?.tools) return { tools: [] };
    const request = { method: 'tools/list', params: cursor === undefined ? {} : { cursor } };
    const page = (await this.#client.request(request, AS_SENT, { timeout: ATTEMPT_MS })) as Record<string, unknown>;
    return page[UNCHECKED_PAGE] as Record<string, unknown>;
  }

  call(
    params: { arguments: object } & Record<string, unknown>,
    mirrored: MirroredArgument[],
    options: RequestOptions,
  ): Promise<CallToolResult | InputRequiredResult> {
    const headers = mirrored.length > 0 && this.isModern ? mirroredHeaders(mirrored, params.arguments) : undefined;
    const sent = this.#client.request(
      { method: 'tools/call', params },
      AS_SENT,
      headers ? { ...options, headers } : options,
    );
    return sent as Promise<CallToolResult | InputRequiredResult>;
  }

  /** As `close`, but first waits for calls over HTTP: each has its own connection, which may still bring an answer. */
  async retire(): Promise<void> {
    const end = performance.now() + this.#lifecycle.timeoutMs;
    const drains = this.wire === 'streamable-http' || this.wire === 'sse';
    while (drains && this.calls.size > 0 && !this.#closing && performance.now() < end) await sleep(20);
    await this.close();
  }

  close(): Promise<void> {
    this.#ended.abort();
    return (this.#closing ??= Promise.resolve().then(() => this.#close()));
  }

  async #close(): Promise<void> {
    if (this.wire === 'streamable-http' && this.#transport.sessionId !== undefined && !this.lostBecause) {
      const goodbye = (this.#transport as StreamableHTTPClientTransport).terminateSession().catch(() => {});
      await Promise.race([goodbye, sleep(GOODBYE_MS, null, { ref: false })]);
    }
    // During the handshake the client does not hold the transport yet.
    await Promise.allSettled([this.#client.close(), this.#transport.close()]);
  }
}
