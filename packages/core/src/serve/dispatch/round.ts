import { randomUUID } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { accessTo } from '../access/visibility.js';
import type { AcceptedCall, ToolOperation } from '../../call/registry.js';
import { checkArgumentDepth } from '../limits/depth.js';
import { withinTime } from '../limits/time.js';
import type { Awaitable } from '../../api/json.js';
import { forgetJson } from '../../call/results/known-json.js';
import { CONFIRM_KEY, confirmQuestion, mustAsk, redeem } from '../questions/confirmation.js';
import { createInterview, never } from '../questions/interview.js';
import type { RoundState } from '../questions/state.js';
import { createBoundary } from './boundary.js';
import type { Answers, Call, McpResult, Policy, Questions, Relay } from './call.js';
import { type Ask, RoundContext } from './context.js';
import type { Exchange, Retry } from './exchange.js';
import { invalidParams, ProtocolFault } from './failures.js';
import { throughMiddleware } from './middleware.js';

/** The caller may not use the entry. It is answered as if there were none. */
export class Denied extends Error {}

export type Outcome = { result: McpResult } | { questions: Questions; state: RoundState; abandoned?(this: void): void };

/** All that must be the same in the next round for its state to hold. */
export const bindingOf = ({ entry, arguments: args }: Call, { caller }: Exchange): unknown => [
  caller.id,
  entry.kind,
  entry.name,
  args,
];

async function openState(policy: Policy, call: Call, exchange: Exchange, token: unknown): Promise<RoundState> {
  const state = await policy.seal.open(token, bindingOf(call, exchange));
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
  const { kind, name } = entry;
  const { caller, signal } = exchange;
  const { limits } = policy;
  const inside = createBoundary({ kind, name, caller });
  let settle!: { resolve(this: void, outcome: Outcome): void; reject(this: void, error: unknown): void };
  const ended = new Promise<Outcome>((resolve, reject) => (settle = { resolve, reject }));
  let answers: Answers | undefined;
  let interview: Ask | undefined;
  let running: Awaitable<McpResult> | undefined;

  const fail = (error: unknown): void => {
    RoundContext.end(context);
    settle.reject(error);
  };
  // The method's listeners run now, and what they throw is this call's.
  const abort = (reason: unknown): void => inside(() => RoundContext.abort(context, reason));
  const stop = (reason: unknown): void => {
    settle.reject(reason);
    abort(reason);
  };
  const askClient = (questions: Questions, state: RoundState, abandoned?: () => void): Promise<never> => {
    const confirmation = entry.confirm === undefined ? undefined : { ticket: randomUUID(), given: Boolean(answers) };
    settle.resolve({ questions, state: { ...state, confirmation }, abandoned });
    abort(new DOMException('A question ended this round of the call.', 'AbortError'));
    return never();
  };
  const context = new RoundContext(exchange, policy, (question, key) => {
    // Until then the state is unchecked and the person has not confirmed, which a new state would claim.
    if (!answers) return Promise.reject(new Error('A question cannot be asked before the call has been accepted.'));
    interview ??= createInterview({
      answers,
      onUnanswered: (questions, used) => askClient(questions, { answers: used }),
      onFault: stop,
    });
    return interview(question, key);
  });

  /** Resolves if the method may run. Otherwise the round ends, with a refusal or with the question. */
  async function confirm(accepted: AcceptedCall<McpResult>, state: RoundState | undefined): Promise<void> {
    if (await redeem(state?.confirmation, retry?.responses?.[CONFIRM_KEY], policy.store)) return;
    const question = confirmQuestion(entry as ToolOperation, accepted.arguments);
    const trustsClient = policy.confirmFallback === 'client' && !call.inner;
    if (mustAsk(question, exchange, trustsClient)) await askClient({ [CONFIRM_KEY]: question }, { answers: {} });
  }

  async function run(): Promise<void> {
    if (!call.open) {
      const access = accessTo(entry, caller, context, policy.visible);
      // A tool's own time limit may be an hour, which is not meant for `visible`.
      if ((await (entry.timeoutMs ? withinTime(access, limits.timeoutMs, stop) : access)) !== 'allowed')
        throw new Denied();
    }
    if (policy.rate) await policy.rate(caller);
    checkArgumentDepth(call.arguments, limits);
    const state = retry?.state === undefined ? retry?.opened : await openState(policy, call, exchange, retry.state);
    const accepted = await call.accept();
    // JSON that was sent as text has been unpacked by now.
    if (accepted.arguments !== call.arguments) checkArgumentDepth(accepted.arguments, limits);
    if (entry.confirm !== undefined) await confirm(accepted, state);
    // What came with the confirmation answers nothing that the method asks.
    const given = (answers = state?.confirmation?.given === false ? {} : { ...retry?.responses, ...state?.answers });
    RoundContext.offerRelay(context, (): Relay => ({
      exchange,
      meta: exchange.meta,
      capabilities: exchange.capabilities,
      answers: given,
      resumed: state?.note === undefined ? undefined : { note: state.note, answers: given },
      pause: (questions, note, abandoned) => askClient(questions, { answers: {}, note }, abandoned),
    }));
    const invoke = (): Awaitable<McpResult> => {
      if (signal?.aborted) cancel();
      RoundContext.throwIfAborted(context);
      return (running = accepted.run(context, exchange.era));
    };
    const middleware = call.startsTask ? undefined : policy.middleware;
    const result = await inside(() =>
      middleware?.length
        ? throughMiddleware(middleware, { kind, name, arguments: accepted.arguments, context }, invoke).then(changeable)
        : invoke(),
    );
    RoundContext.end(context);
    settle.resolve({ result: accepted.finish ? await accepted.finish(result, exchange.era) : result });
  }

  /** A method that ignores its signal goes on holding its arguments, so they stay in the budget. */
  const abandon = (reason: unknown): void => {
    if (running instanceof Promise && !RoundContext.hasEnded(context)) exchange.hold?.lingerFor(running);
    stop(reason);
  };
  const cancel = (): void => abandon(new DOMException('The caller cancelled the call.', 'AbortError'));
  const started = performance.now();
  // No timer can fire until the microtasks have run, so a round that has ended by then needs none, and no listener.
  process.nextTick(() => {
    if (RoundContext.hasEnded(context)) return;
    if (signal?.aborted) return cancel();
    signal?.addEventListener('abort', cancel);
    // The signal that is given to `app.call` may outlive many calls.
    const forget = (): void => signal?.removeEventListener('abort', cancel);
    const timeoutMs = entry.timeoutMs ?? limits.timeoutMs;
    void (withinTime(ended, timeoutMs, abandon, performance.now() - started) as Promise<Outcome>).then(forget, forget);
  });
  if (signal?.aborted) cancel();
  else inside(run).catch(fail);
  return ended;
}
