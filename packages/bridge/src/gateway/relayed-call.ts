// A question ends the caller's round, while a 2025 server keeps the call open until it has the answer. So the call to
// the server is held here between the rounds.
import { randomUUID } from 'node:crypto';
import {
  type ClientCapabilities,
  type InputRequest,
  isSpecType,
  METHOD_NOT_FOUND,
  ProtocolError,
} from '@modelcontextprotocol/client';
import type { McpContext } from '@class2mcp/core/internal';
import { ANSWER_MS, isTracing, missingCapability } from '@class2mcp/core/internal/run';
import type { CallOutcome, CallSettings } from '../connection/call.js';
import type { ClientRole } from '../connection/client-role.js';
import type { Asker } from '../connection/open-calls.js';

/** The calls that may wait for their callers at once. Past that, a question is declined. */
const MAX_HELD = 1000;

export const isQuestion = (question: unknown): boolean =>
  isSpecType.ElicitRequest(question) ||
  isSpecType.CreateMessageRequest(question) ||
  isSpecType.ListRootsRequest(question);

function decline({ method }: InputRequest, why: string): Promise<unknown> {
  if (method === 'elicitation/create') return Promise.resolve({ action: 'decline' });
  return Promise.reject(new ProtocolError(METHOD_NOT_FOUND, `The gateway cannot pass on ${method}: ${why}.`));
}

/** A 2025 server keeps the roots that it is told, for all callers, so it is not offered any. */
export const gatewayRole = (): ClientRole => ({
  capabilities: { elicitation: { form: {}, url: {} }, sampling: {} },
  traces: isTracing(),
  answer: (question, { asker, signal }) =>
    asker ? asker.ask(question, signal!) : decline(question, 'it cannot tell whose call asks'),
});

/** The calls that wait for their callers' answers, by id. */
export type HeldCalls = Map<string, RelayedCall>;

type Step = { outcome: CallOutcome } | { questions: Record<string, InputRequest> };

/** One call to a server, across the rounds of the caller's own. */
export class RelayedCall implements Asker {
  readonly identity: string | undefined;
  readonly isOnlyCaller: boolean;
  readonly #stop = new AbortController();
  readonly #outcome: Promise<CallOutcome>;
  readonly #unanswered = new Map<string, { question: InputRequest; answer(given: unknown): void }>();
  #asked = 0;
  #onQuestion: (() => void) | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(
    private context: McpContext,
    private readonly capabilities: ClientCapabilities | undefined,
    private readonly held: HeldCalls,
    send: (settings: CallSettings) => Promise<CallOutcome>,
  ) {
    this.identity = context.auth?.token;
    // A call without headers came over stdio.
    this.isOnlyCaller = !context.headers;
    this.#outcome = send({
      asker: this,
      signal: this.#stop.signal,
      onProgress: ({ progress, total, message }) => this.context.progress(progress, total, message),
    });
  }

  ask(question: InputRequest, signal: AbortSignal): Promise<unknown> {
    if (question.method === 'roots/list') return decline(question, 'all callers share this connection');
    if (!isQuestion(question)) return decline(question, 'it is not as the protocol says');
    if (missingCapability(question, this.capabilities)) return decline(question, 'the caller cannot be asked');
    if (this.held.size >= MAX_HELD) return decline(question, 'too many questions are open');
    const key = String(this.#asked++);
    return new Promise((answer, withdrawn) => {
      this.#unanswered.set(key, { question, answer });
      signal.addEventListener('abort', () => {
        this.#unanswered.delete(key);
        withdrawn(signal.reason);
      });
      this.#onQuestion?.();
    });
  }

  /** Waits, in one round of the caller's, for the call's outcome or its next questions. */
  async next(context: McpContext): Promise<Step> {
    this.context = context;
    const cancel = (): void => this.#cancel();
    if (context.signal.aborted) cancel();
    context.signal.addEventListener('abort', cancel);
    try {
      const asked = new Promise<void>((wake) => (this.#unanswered.size > 0 ? wake() : (this.#onQuestion = wake)));
      const outcome = await Promise.race([this.#outcome, asked]);
      // A question may be for another call of this caller's, which still waits for it when this one is over.
      if (outcome && this.#unanswered.size === 0) return { outcome };
      return { questions: Object.fromEntries(Array.from(this.#unanswered, ([key, { question }]) => [key, question])) };
    } catch (error) {
      this.#declineAll('the call is over');
      throw error;
    } finally {
      context.signal.removeEventListener('abort', cancel);
    }
  }

  /** Keeps the call for the caller's next round. */
  hold(): { id: string; abandon(this: void): void } {
    const id = randomUUID();
    const abandon = (): void => {
      if (this.held.delete(id)) this.#cancel();
    };
    this.held.set(id, this);
    this.#expiry = setTimeout(abandon, ANSWER_MS).unref();
    return { id, abandon };
  }

  /** Gives the server the caller's answers. A question that has none is asked again. */
  resume(id: string, answers: Record<string, unknown>): this {
    this.held.delete(id);
    clearTimeout(this.#expiry);
    for (const [key, given] of Object.entries(answers)) {
      this.#unanswered.get(key)?.answer(given);
      this.#unanswered.delete(key);
    }
    return this;
  }

  #cancel(): void {
    clearTimeout(this.#expiry);
    this.#declineAll('the caller has left');
    this.#stop.abort();
  }

  #declineAll(why: string): void {
    for (const open of this.#unanswered.values()) open.answer(decline(open.question, why));
    this.#unanswered.clear();
  }
}
