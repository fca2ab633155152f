import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Progress, ToolExecutionRequest } from '../models/types.js';
import { codeOf, describeFailure, isAnswer, statusOf } from '../transports/failures.js';
import type { Link } from './link.js';
import { LONGEST_CALL_MS, type Service } from './service.js';
import type { UsableTool } from './tool-list.js';

const CALL_MS = 60_000;

export type FailureCode =
  | 'invalid-request'
  | 'unknown-service'
  | 'unknown-tool'
  | 'invalid-arguments'
  | 'service-down'
  | 'call-refused'
  | 'call-timeout'
  | 'call-cancelled'
  | 'outcome-unknown'
  | 'tool-error';

/** A call that brought no result. Its message is scrubbed, and meant for a model as much as for a person. */
export class CallFailure extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
  ) {
    super(message);
  }
}

export type CallSettings = Pick<ToolExecutionRequest, 'timeoutMs' | 'onProgress' | 'signal' | 'retry'>;

const UNKNOWN = 'Its outcome is unknown: it may have run.';
const cancelled = (fate: string): CallFailure => new CallFailure('call-cancelled', `The call was cancelled. ${fate}`);

export function serviceDown({ name, life, history }: Service, fate = 'The call was not sent.'): CallFailure {
  const why = life.status.startsWith('disconnect') ? '' : ` ${history.error ?? ''}`;
  return new CallFailure('service-down', `The server "${name}" is ${life.status}. ${fate}${why}`.trim());
}

/** The connection, once there is one other than `spent`. It gives up early if no attempt is due in time. */
function nextLink(service: Service, spent: Link | undefined, settings: CallSettings): Promise<Link | undefined> {
  const { signal, timeoutMs = CALL_MS } = settings;
  const waitMs = Math.min(timeoutMs, service.lifecycle.timeoutMs);
  const end = Date.now() + waitMs;
  return new Promise((resolve) => {
    const finish = (link?: Link): void => {
      clearTimeout(timer);
      service.waiters.delete(look);
      signal?.removeEventListener('abort', look);
      resolve(link);
    };
    const look = (): void => {
      const { link, life, history } = service;
      const isComing = link || life.status === 'initializing' || life.status === 'reconnecting';
      if (signal?.aborted || !isComing || (history.nextRetry ?? 0) > end) finish();
      else if (link && link !== spent) finish(link);
    };
    const timer = setTimeout(finish, waitMs);
    service.waiters.add(look);
    signal?.addEventListener('abort', look);
    look();
  });
}

// On Node 20 a new signal is a large part of a call's cost, so one that did not abort serves another call.
const spares: AbortController[] = [];
const MAX_SPARES = 64;

async function send(
  service: Service,
  link: Link,
  { tool, mirrored }: UsableTool,
  args: object,
  { timeoutMs = CALL_MS, onProgress, signal }: CallSettings,
): Promise<CallToolResult> {
  const began = performance.now();
  const longestMs = Math.max(LONGEST_CALL_MS, timeoutMs);
  const stop = spares.pop() ?? new AbortController();
  const cancel = (): void => stop.abort('The caller cancelled.');
  let deadline: NodeJS.Timeout | undefined;
  let settled = false;
  const onprogress = (progress: Progress): void => {
    if (settled) return;
    service.history.response = Date.now();
    // The SDK's own ceiling neither fires between reports nor tells the server.
    deadline ??= setTimeout(() => stop.abort('Timed out.'), began + longestMs - performance.now());
    if (onProgress) Promise.resolve(progress).then(onProgress).catch(warnOfListener);
  };
  signal?.addEventListener('abort', cancel);
  link.calls++;
  link.longestTimeoutMs = link.calls === 1 ? timeoutMs : Math.max(link.longestTimeoutMs, timeoutMs);
  try {
    const options = { timeout: timeoutMs, resetTimeoutOnProgress: true, onprogress, signal: stop.signal };
    const result = await link.call(tool.name, args, mirrored, options);
    service.history.response = Date.now();
    return result;
  } catch (error) {
    if (signal?.aborted) throw cancelled(UNKNOWN);
    if (codeOf(error) !== 'REQUEST_TIMEOUT') throw error;
    const limit = stop.signal.aborted ? longestMs : timeoutMs;
    throw new CallFailure('call-timeout', `The call timed out after ${limit} ms. ${UNKNOWN}`);
  } finally {
    settled = true;
    link.calls--;
    clearTimeout(deadline);
    signal?.removeEventListener('abort', cancel);
    if (!stop.signal.aborted && spares.length < MAX_SPARES) spares.push(stop);
  }
}

/** A listener's fault is its owner's to see, and must not break the bridge. */
export function warnOfListener(error: unknown): void {
  process.emitWarning(error instanceof Error ? error : String(error));
}

/** Sends a call, and once more if it provably never ran, or if `retry` allows it. Throws only `CallFailure`. */
export async function callTool(
  service: Service,
  tool: UsableTool,
  args: object,
  settings: CallSettings,
): Promise<CallToolResult> {
  let spent: Link | undefined;
  let mayHaveRun: CallFailure | undefined;
  for (let round = 1; ; round++) {
    const link = service.link && service.link !== spent ? service.link : await nextLink(service, spent, settings);
    if (settings.signal?.aborted) throw cancelled(mayHaveRun ? UNKNOWN : 'It did not run.');
    if (!link) throw mayHaveRun ?? serviceDown(service, spent && 'The call did not run.');
    try {
      return await send(service, link, tool, args, settings);
    } catch (error) {
      if (link.neverRan(error)) {
        spent = link;
        await link.giveUp(error);
        if (round === 2) throw mayHaveRun ?? serviceDown(service, 'The call did not run.');
        continue;
      }
      const failure = error instanceof CallFailure ? error : failureOf(error, service, link);
      const isUncertain = failure.code === 'outcome-unknown' || failure.code === 'call-timeout';
      // One broken request does not show that the server is gone. A heartbeat does.
      const checked = failure.code === 'outcome-unknown' ? service.beat() : undefined;
      if (!isUncertain || !settings.retry || round === 2) throw failure;
      mayHaveRun = failure;
      await checked;
    }
  }
}

function failureOf(error: unknown, service: Service, link: Link): CallFailure {
  const subject = `The server "${service.name}"`;
  const status = statusOf(error);
  if (isAnswer(error) || (status !== undefined && status < 500)) {
    service.history.response = Date.now();
    return new CallFailure(
      'call-refused',
      `${subject} answered with an error: ${service.tell(describeFailure(error))}`,
    );
  }
  const why = service.tell(link.lostBecause ?? describeFailure(error));
  return new CallFailure('outcome-unknown', `${subject} gave no result for the call. ${UNKNOWN} ${why}`);
}
