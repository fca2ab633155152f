import { getHeapStatistics } from 'node:v8';
import type { Limits } from '../../api/options/options.js';

export type LimitName = keyof Limits;

/** The limits, with their defaults filled in. */
export type ResolvedLimits = Required<Omit<Limits, 'rate'>> & Pick<Limits, 'rate'>;

const MIB = 2 ** 20;

/** The rest of the heap is for the application, and for the copies that checking and serialising make. */
const quarterOfHeap = (): number => Math.floor(getHeapStatistics().heap_size_limit / 4);

export function resolveLimits(limits: Limits = {}): ResolvedLimits {
  const { maxMessageBytes = 4 * MIB, maxDepth = 64, maxResultBytes = 4 * MIB, timeoutMs = 60_000, rate } = limits;
  const { maxCalls = 10_000, maxHeldBytes = quarterOfHeap() } = limits;
  return { maxMessageBytes, maxDepth, maxResultBytes, timeoutMs, maxCalls, maxHeldBytes, rate };
}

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
