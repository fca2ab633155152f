import type { AuthInfo, InputRequest } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import { type CallContext, McpContext } from '../../api/context.js';
import { formQuestion, urlQuestion } from '../questions/forms.js';
import type { Relay } from './call.js';
import type { FailureRules } from './failures.js';
import type { Exchange } from './exchange.js';

/** Resolves to the checked answer, or never. */
export type Ask = (question: InputRequest, key: string | undefined) => Promise<unknown>;

const cannotAsk: Ask = () => Promise.reject(new Error('Only a tool, a resource or a prompt can ask a question.'));

/** The context of one round. Its methods are properties, so that they can be destructured. */
export class RoundContext extends McpContext implements CallContext {
  readonly #exchange: Exchange;
  readonly #rules: Pick<FailureRules, 'registry'>;
  readonly #ask: Ask;
  #hasEnded = false;
  #relay: (() => Relay) | undefined;
  #controller: AbortController | undefined;
  #headers: Headers | undefined;
  #aborted: { reason: unknown } | undefined;

  constructor(exchange: Exchange, rules: Pick<FailureRules, 'registry'>, ask = cannotAsk) {
    super();
    this.#rules = rules;
    this.#exchange = exchange;
    this.#ask = ask;
  }

  /** Static, to keep it out of the reach of the method that receives the context. */
  static abort(context: RoundContext, reason: unknown): void {
    context.#aborted ??= { reason };
    context.#controller?.abort(reason);
  }

  /** The method has returned or thrown, so there is no progress left to report. */
  static end(context: RoundContext): void {
    context.#hasEnded = true;
  }

  static hasEnded(context: RoundContext): boolean {
    return context.#hasEnded;
  }

  static offerRelay(context: RoundContext, relay: () => Relay): void {
    context.#relay = relay;
  }

  static relayOf(context: RoundContext): Relay {
    return context.#relay!();
  }

  static callerOf(context: RoundContext): Caller {
    return context.#exchange.caller;
  }

  static throwIfAborted(context: RoundContext): void {
    if (context.#aborted) throw context.#aborted.reason;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    if (this.#aborted) this.#controller.abort(this.#aborted.reason);
    return this.#controller.signal;
  }

  get auth(): AuthInfo | undefined {
    return this.#exchange.caller.auth;
  }

  get address(): string | undefined {
    return this.#exchange.caller.address;
  }

  get headers(): Headers | undefined {
    return (this.#headers ??= this.#exchange.headers?.());
  }

  readonly progress: McpContext['progress'] = async (progress, total, message) => {
    const exchange = this.#exchange;
    const progressToken = exchange.meta?.['progressToken'];
    if (progressToken === undefined || this.#hasEnded || !Number.isFinite(progress)) return;
    // The protocol wants progress to grow, and a method that starts again counts from the beginning.
    if (progress <= (exchange.progress ?? -Infinity)) return;
    exchange.progress = progress;
    const params = { progressToken, progress, total: Number.isFinite(total) ? total : undefined, message };
    await this.#tell(() => exchange.channel?.notify({ method: 'notifications/progress', params }));
  };

  readonly log: McpContext['log'] = (level, data) =>
    this.#tell(() => {
      const { channel, era } = this.#exchange;
      // In the modern era a log message belongs to a request, and in the legacy one to the connection.
      if (!channel || (this.#hasEnded && era === 'modern')) return undefined;
      const { plain } = this.#rules.registry();
      return channel.log(level, data instanceof Error ? data.message : ((plain ? plain(data) : data) ?? null));
    });

  readonly elicit: McpContext['elicit'] = async (message, schema, options) =>
    this.#question(formQuestion(message, schema), options);

  readonly elicitUrl: McpContext['elicitUrl'] = async (message, url, options) =>
    this.#question(urlQuestion(message, url), options);

  readonly sample: McpContext['sample'] = (params, options) =>
    this.#question({ method: 'sampling/createMessage', params }, options);

  readonly roots: McpContext['roots'] = (options) => this.#question({ method: 'roots/list', params: {} }, options);

  #question<Answer>(question: { method: string; params?: object }, options?: { key?: string }): Promise<Answer> {
    return this.#ask(question as InputRequest, options?.key) as Promise<Answer>;
  }

  async #tell(send: () => Promise<void> | undefined): Promise<void> {
    try {
      if (!this.#aborted) await send();
    } catch {
      // A client that has gone is no reason for the method to fail, and few methods await these.
    }
  }
}

/** For the context that an accepted call is run with. */
export const relayOf = (context: CallContext): Relay => RoundContext.relayOf(context as RoundContext);
