import { getHeapStatistics } from 'node:v8';
import type { Limits } from '../../api/options/options.js';

export type LimitName = keyof Limits;

/** The limits, with their defaults filled in. */
export interface ResolvedLimits extends Required<Omit<Limits, 'rate'>>, Pick<Limits, 'rate'> {
  /**
   * What one message at a time may cost beside `maxHeldBytes`, so that a small heap still takes any message within
   * `maxMessageBytes`. There is no reserve where `maxHeldBytes` was given.
   */
  reserveBytes: number;
}

const MIB = 2 ** 20;
// Shares of the heap's limit. The rest is for the application, and for the copies that checking and serialising make.
const HELD_SHARE = 1 / 4;
const RESERVE_SHARE = 7 / 16;

/**
 * What the heap can keep. V8's limit adds the space for new objects, which is small beside it unless the flag has
 * lowered the rest: with 256 MB, Node 24 reports 448.
 */
function heapLimit(): number {
  const flags = [process.env['NODE_OPTIONS'], ...process.execArgv].join(' ');
  const given = Number([...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1]);
  return Math.min(given * MIB || Infinity, getHeapStatistics().heap_size_limit);
}

export function resolveLimits(limits: Limits = {}): ResolvedLimits {
  const { maxMessageBytes = 4 * MIB, maxDepth = 64, maxResultBytes = 4 * MIB, timeoutMs = 60_000, rate } = limits;
  const heap = limits.maxHeldBytes === undefined ? heapLimit() : 0;
  const { maxCalls = 10_000, maxHeldBytes = Math.floor(heap * HELD_SHARE) } = limits;
  const reserveBytes = Math.floor(heap * RESERVE_SHARE);
  return { maxMessageBytes, maxDepth, maxResultBytes, timeoutMs, maxCalls, maxHeldBytes, reserveBytes, rate };
}

/** A result is in memory several times over until it has been written. */
const RESULT_COPIES = 4;

/**
 * How many requests may start in one turn of the event loop. Together they go through each step while its code is in the
 * processor's caches, but their results all exist before any is counted. So the budget must hold them at their largest.
 */
export const callsPerTurn = ({ maxHeldBytes, maxResultBytes }: ResolvedLimits): number =>
  Math.floor(maxHeldBytes / (RESULT_COPIES * maxResultBytes)) || 1;

/** A refusal. Its message names the limit, quotes nothing of the caller's, and is for the caller to read. */
export class LimitExceeded extends Error {
  override readonly name = 'LimitExceeded';

  constructor(
    readonly limit: LimitName,
    message: string,
  ) {
    super(`${message} [limits.${limit}]`);
  }
}

export function messageTooLarge({ maxMessageBytes }: ResolvedLimits): LimitExceeded {
  return new LimitExceeded('maxMessageBytes', `The message is too large: the limit is ${maxMessageBytes} bytes.`);
}

/** A refusal for want of room. The same request may succeed a moment later. */
export class Busy extends LimitExceeded {
  constructor(limit: 'maxCalls' | 'maxHeldBytes') {
    super(limit, 'The server is too busy to take this now. Try again in a moment.');
  }
}

/** The members of a 2025-03-26 batch run at once, and each may have a result of `maxResultBytes`. */
export const MAX_BATCH = 16;

export const BATCH_TOO_LONG = `The batch is too long: the limit is ${MAX_BATCH} messages.`;
