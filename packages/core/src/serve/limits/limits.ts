import type { Limits } from '../../api/options/options.js';

export type LimitName = keyof Limits;

/** The limits, with their defaults filled in. */
export type ResolvedLimits = Required<Omit<Limits, 'rate' | 'maxCalls' | 'maxHeldBytes'>> & Pick<Limits, 'rate'>;

const MIB = 2 ** 20;

export function resolveLimits(limits: Limits = {}): ResolvedLimits {
  const { maxMessageBytes = 4 * MIB, maxDepth = 64, maxResultBytes = 4 * MIB, timeoutMs = 60_000, rate } = limits;
  return { maxMessageBytes, maxDepth, maxResultBytes, timeoutMs, rate };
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
