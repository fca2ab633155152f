import { randomUUID } from 'node:crypto';
import type { CallToolResult, GetPromptResult, InputRequest, ReadResourceResult } from '@modelcontextprotocol/server';
import { accessTo, type GuardedEntry } from '../access/visibility.js';
import type { AcceptedCall, ToolOperation } from '../../call/registry.js';
import type { ServeOptions } from '../../api/options/options.js';
import { checkArgumentDepth } from '../limits/depth.js';
import type { ResolvedLimits } from '../limits/limits.js';
import type { RateLimit } from '../limits/rate.js';
import { withinTime } from '../limits/time.js';
import type { Awaitable } from '../../api/json.js';
import { forgetJson } from '../../call/results/known-json.js';
import type { Store } from '../../api/store.js';
import { missingCapability } from '../questions/capabilities.js';
import { CONFIRM_KEY, confirmQuestion, redeem } from '../questions/confirmation.js';
import { createInterview } from '../questions/interview.js';
import type { RoundState, StateSeal } from '../questions/state.js';
import { createBoundary } from './boundary.js';
import { type Ask, RoundContext } from './context.js';
import type { Exchange, Retry } from './exchange.js';
import { type FailureRules, invalidParams, ProtocolFault, Refusal } from './failures.js';
import { throughMiddleware } from './middleware.js';

export type McpResult = CallToolResult | ReadResourceResult | GetPromptResult;

/** The rules that every call of one application goes through. */
export interface Policy extends FailureRules, Pick<ServeOptions, 'middleware' | 'visible'> {
  limits: ResolvedLimits;
  store: Store;
  rate: RateLimit | undefined;
  seal: StateSeal;
}

/** A request for one tool, resource or prompt that exists. */
export interface Call {
  entry: GuardedEntry & Pick<ToolOperation, 'confirm' | 'timeoutMs'>;
  arguments: Record<string, unknown>;
  /** No rule hides it. */
  open?: boolean;
  accept(): Awaitable<AcceptedCall<McpResult>>;
}

/** The caller may not use the entry. It is answered as if there were none. */
export class Denied extends Error {}

export type Outcome = { result: McpResult } | { questions: Record<string, InputRequest>; state: string };

const bindingOf = ({ entry, arguments: args }: Call, { caller }: Exchange): unknown => [
  caller.id,
  entry.kind,
  entry.name,
  args,
];

function openState(policy: Policy, call: Call, exchange: Exchange, token: unknown): RoundState {
  const state = policy.seal.open(token, bindingOf(call, exchange));
  if (state) return state;
  throw new ProtocolFault(invalidParams('Invalid or expired requestState', { reason: 'invalid_request_state' }));
}

function changeable(result: McpResult): McpResult {
  forgetJson((result as CallToolResult).structuredContent);
  return result;
}

/** Runs a call until it has a result or a question, fails, is cancelled or runs out of time. */
export function runRound(policy: Policy, call: Call, exchange: Exchange, retry?: Retry): Promise<Outcome> {
  const { entry } = call;
  const { caller, signal } = exchange;
  let settle!: { resolve(this: void, outcome: Outcome): void; reject(this: void, error: unknown): void };
  const ended = new Promise<Outcome>((resolve, reject) => (settle = { resolve, reject }));
  let answers: Record<string, unknown> | undefined;
  let interview: Ask | undefined;
  let isOver = false;

  const { kind, name } = entry;
  const inside = createBoundary({ kind, name, caller });

  // The method's listeners run now, and what they throw is this call's.
  const abort = (reason: unknown): void => inside(() => RoundContext.abort(context, reason));
  const stop = (reason: unknown): void => {
    settle.reject(reason);
    abort(reason);
  };
  const askClient = (questions: Record<string, InputRequest>, used: Record<string, unknown>, given = true): void => {
    const confirmation = entry.confirm === undefined ? undefined : { ticket: randomUUID(), given };
    settle.resolve({ questions, state: policy.seal.seal({ answers: used, confirmation }, bindingOf(call, exchange)) });
    abort(new DOMException('A question ended this round of the call.', 'AbortError'));
  };
  const context = new RoundContext(exchange, (question, key) => {
    // Until then the state is unchecked and the person has not confirmed, which a new state would claim.
    if (!answers) return Promise.reject(new Error('A question cannot be asked before the call has been accepted.'));
    interview ??= createInterview({ answers, onUnanswered: askClient, onFault: stop });
    return interview(question, key);
  });

  async function confirm(accepted: AcceptedCall<McpResult>, state: RoundState | undefined): Promise<boolean> {
    if (await redeem(state?.confirmation, retry?.responses?.[CONFIRM_KEY], policy.store)) return true;
    const question = confirmQuestion(entry as ToolOperation, accepted.arguments);
    if (missingCapability(question, exchange.capabilities)) {
      const message = 'The tool did not run: the user must confirm it, and this client cannot be asked.';
      throw new Refusal('confirmation-refused', message);
    }
    askClient({ [CONFIRM_KEY]: question }, {}, false);
    return false;
  }

  async function run(): Promise<void> {
    if (!call.open && (await accessTo(entry, caller, context, policy.visible)) !== 'allowed') throw new Denied();
    if (policy.rate) await policy.rate(caller);
    checkArgumentDepth(call.arguments, policy.limits);
    const state = retry?.state === undefined ? undefined : openState(policy, call, exchange, retry.state);
    const accepted = await call.accept();
    // JSON that was sent as text has been unpacked by now.
    if (accepted.arguments !== call.arguments) checkArgumentDepth(accepted.arguments, policy.limits);
    if (entry.confirm !== undefined && !(await confirm(accepted, state))) return;
    // What came with the confirmation answers nothing that the method asks.
    answers = state?.confirmation?.given === false ? {} : { ...retry?.responses, ...state?.answers };
    const invoke = (): Awaitable<McpResult> => {
      if (signal?.aborted) cancel();
      RoundContext.throwIfAborted(context);
      return accepted.run(context, exchange.era);
    };
    const result = await inside(() =>
      policy.middleware?.length
        ? throughMiddleware(policy.middleware, { kind, name, arguments: accepted.arguments, context }, invoke).then(
            changeable,
          )
        : invoke(),
    );
    isOver = true;
    settle.resolve({ result });
  }

  const cancel = (): void => stop(new DOMException('The caller cancelled the call.', 'AbortError'));
  const started = performance.now();
  // No timer can fire until the microtasks have run, so a round that has ended by then needs none, and no listener.
  process.nextTick(() => {
    if (isOver) return;
    if (signal?.aborted) return cancel();
    signal?.addEventListener('abort', cancel);
    const timeoutMs = entry.timeoutMs ?? policy.limits.timeoutMs;
    void (withinTime(ended, timeoutMs, stop, performance.now() - started) as Promise<Outcome>).catch(() => {});
  });
  if (signal?.aborted) cancel();
  else inside(run).catch(settle.reject);
  return ended;
}
