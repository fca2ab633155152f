import { setTimeout as sleep } from 'node:timers/promises';
import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/client';
import { MAX_TIMER_MS } from '../config/lifecycle.js';
import type { Progress, ToolExecutionRequest } from '../models/types.js';
import { isAnswer, isHeaderMismatch } from '../transports/failures.js';
import { unlessAborted } from '../transports/unless-aborted.js';
import { CALL_MS, CallClock } from './call-clock.js';
import { CallFailure, cancelled, failureOf, serviceDown, timedOut, UNKNOWN } from './call-failure.js';
import type { Link } from './link.js';
import type { Asker } from './open-calls.js';
import type { Upstream } from './upstream.js';
import type { UsableTool } from './tool-list.js';

/** Between the rounds of a 2026 server that asks nothing, and only wants the call repeated. */
const POLL_MS = 250;

export interface CallSettings extends Pick<ToolExecutionRequest, 'timeoutMs' | 'onProgress' | 'signal' | 'retry'> {
  /** What a 2026 server needs to go on from its last round. */
  resume?: { inputResponses?: object; requestState?: string };
  metaFor?(this: void, isModern: boolean): Record<string, unknown>;
  asker?: Asker;
}

/** A result, or the questions of a 2026 server. */
export type CallOutcome = CallToolResult | InputRequiredResult;

export const asksQuestions = (outcome: CallOutcome): outcome is InputRequiredResult =>
  outcome.resultType === 'input_required';

export function toolOf(upstream: Upstream, toolName: string): UsableTool {
  const tool = upstream.tools.usable.get(toolName);
  if (tool) return tool;
  if (!upstream.up) throw serviceDown(upstream);
  const reason = upstream.tools.setAside.find(({ name }) => name === toolName)?.reason;
  const why = reason ? `The tool "${toolName}" is set aside. ${upstream.safeText(reason)}` : undefined;
  throw new CallFailure('unknown-tool', why ?? `The server "${upstream.name}" has no tool "${toolName}".`);
}

/** The connection, once there is one other than `spent`. It gives up early if no attempt is due in time. */
function nextLink(upstream: Upstream, spent: Link | undefined, settings: CallSettings): Promise<Link | undefined> {
  const { signal, timeoutMs = CALL_MS } = settings;
  const waitMs = Math.min(timeoutMs, upstream.lifecycle.timeoutMs);
  const end = Date.now() + waitMs;
  return new Promise((resolve) => {
    const finish = (link?: Link): void => {
      clearTimeout(timer);
      upstream.waiters.delete(look);
      signal?.removeEventListener('abort', look);
      resolve(link);
    };
    const look = (): void => {
      const { link, life, history } = upstream;
      const isComing = link || life.status === 'initializing' || life.status === 'reconnecting';
      if (signal?.aborted || !isComing || (history.nextRetry ?? 0) > end) finish();
      else if (link && link !== spent) finish(link);
    };
    const timer = setTimeout(finish, waitMs);
    upstream.waiters.add(look);
    signal?.addEventListener('abort', look);
    look();
  });
}

// On Node 20 a new signal is a large part of a call's cost, so one that did not abort serves another call.
const spares: AbortController[] = [];
const MAX_SPARES = 64;

async function send(
  upstream: Upstream,
  link: Link,
  { tool, mirrored }: UsableTool,
  args: object,
  { timeoutMs = CALL_MS, onProgress, signal, resume, metaFor, asker }: CallSettings,
): Promise<CallOutcome> {
  const stop = spares.pop() ?? new AbortController();
  const cancel = (): void => stop.abort('The caller cancelled.');
  const clock = new CallClock(timeoutMs, () => stop.abort('Timed out.'));
  const call = { args, clock, asker };
  const onprogress = (progress: Progress): void => {
    if (!link.calls.has(call)) return;
    upstream.history.response = Date.now();
    clock.restart();
    if (onProgress) Promise.resolve(progress).then(onProgress).catch(warnOfListener);
  };
  signal?.addEventListener('abort', cancel);
  link.calls.add(call);
  try {
    const params = { name: tool.name, arguments: args, ...resume, ...(metaFor && { _meta: metaFor(link.isModern) }) };
    const options = { timeout: MAX_TIMER_MS, onprogress, signal: stop.signal, allowInputRequired: true };
    const outcome = await link.call(params, mirrored, options);
    upstream.history.response = Date.now();
    return outcome;
  } catch (error) {
    if (!isAnswer(error)) link.calls.abandon(call);
    if (signal?.aborted) throw cancelled(UNKNOWN);
    if (clock.expiredMs === undefined) throw error;
    throw timedOut(upstream, clock.expiredMs);
  } finally {
    link.calls.delete(call);
    clock.stop();
    signal?.removeEventListener('abort', cancel);
    if (!stop.signal.aborted && spares.length < MAX_SPARES) spares.push(stop);
  }
}

/** Reports an error of the user's callback as a process warning, so that it cannot break the bridge. */
export function warnOfListener(error: unknown): void {
  process.emitWarning(error instanceof Error ? error : String(error));
}

/** The tool as the server lists it now. A server that is slow to say leaves the old definition in place. */
async function currentTool(upstream: Upstream, name: string, settings: CallSettings): Promise<UsableTool> {
  const late = sleep(Math.min(settings.timeoutMs ?? CALL_MS, upstream.lifecycle.timeoutMs), null, { ref: false });
  await unlessAborted(Promise.race([upstream.rereadTools(), late]), settings.signal).catch(() => {});
  return toolOf(upstream, name);
}

/** Sends a call, and once more if it provably never ran, or if `retry` allows it. */
async function deliver(
  upstream: Upstream,
  listed: UsableTool,
  args: object,
  settings: CallSettings,
): Promise<CallOutcome> {
  let tool = listed;
  let mayReread = true;
  let spent: Link | undefined;
  let mayHaveRun: CallFailure | undefined;
  for (let round = 1; ; round++) {
    const link = upstream.link && upstream.link !== spent ? upstream.link : await nextLink(upstream, spent, settings);
    if (settings.signal?.aborted) throw cancelled(mayHaveRun || settings.resume ? UNKNOWN : 'It did not run.');
    if (!link) throw mayHaveRun ?? serviceDown(upstream, spent && 'The call did not run.');
    try {
      return await send(upstream, link, tool, args, settings);
    } catch (error) {
      if (link.neverRan(error)) {
        spent = link;
        await link.giveUp(error);
        if (round === 2) throw mayHaveRun ?? serviceDown(upstream, 'The call did not run.');
        continue;
      }
      if (mayReread && isHeaderMismatch(error)) {
        mayReread = false;
        tool = await currentTool(upstream, tool.tool.name, settings);
        round--;
        continue;
      }
      const failure = error instanceof CallFailure ? error : failureOf(error, upstream, link);
      const isUncertain = failure.code === 'outcome-unknown' || failure.code === 'call-timeout';
      // One broken request does not show that the server is gone. A heartbeat does.
      const checked = failure.code === 'outcome-unknown' ? upstream.beat() : undefined;
      if (!isUncertain || !settings.retry || round === 2) throw failure;
      mayHaveRun = failure;
      await checked;
    }
  }
}

/** Calls a tool, until it has a result or questions. Throws only `CallFailure`. */
export async function callTool(
  upstream: Upstream,
  tool: UsableTool,
  args: object,
  settings: CallSettings,
): Promise<CallOutcome> {
  const { timeoutMs = CALL_MS, signal } = settings;
  const end = performance.now() + timeoutMs;
  let outcome = await deliver(upstream, tool, args, settings);
  while (asksQuestions(outcome) && Object.keys(outcome.inputRequests ?? {}).length === 0) {
    if (performance.now() > end) throw timedOut(upstream, timeoutMs);
    // `deliver` reports a signal that has aborted.
    await sleep(POLL_MS, null, { signal }).catch(() => {});
    outcome = await deliver(upstream, tool, args, { ...settings, resume: { requestState: outcome.requestState } });
  }
  return outcome;
}
