import { formatPath } from '../../schema/issues.js';
import { LimitExceeded } from '../../serve/limits/limits.js';
import { UnsendableResult } from '../registry.js';

/** Far below where `JSON.stringify` or a client's parser gives up. A circular value reaches it too. */
export const MAX_RESULT_DEPTH = 256;

/** A part of a result that cannot be sent. It is no `Error`, since trying a union's members may throw many. */
export class Mismatch {
  readonly keys: (string | number)[] = [];

  constructor(
    readonly problem: string,
    /** No other member of a union can do better. */
    readonly isFinal = false,
  ) {}

  /** For a mismatch that is thrown again, from another place. */
  copy(): Mismatch {
    const copy = new Mismatch(this.problem, this.isFinal);
    copy.keys.push(...this.keys);
    return copy;
  }

  /** Adds a step to the path of a mismatch on its way up. */
  static below(key: string | number, thrown: unknown): unknown {
    if (thrown instanceof Mismatch) thrown.keys.unshift(key);
    return thrown;
  }
}

export const tooDeep = (): Mismatch => new Mismatch(`is circular, or more than ${MAX_RESULT_DEPTH} levels deep`, true);

export const invalidDate = (): Mismatch => new Mismatch('is not a valid date');

export function unsendable(reason: string, cause?: unknown): UnsendableResult {
  const message = `The method did run, but its result cannot be sent: ${reason}.`;
  return new UnsendableResult(message, cause === undefined ? undefined : { cause });
}

/** Runs a serialisation. A getter, `toJSON` or transform that throws has its message kept from the model. */
export function sending<T>(work: () => T): T {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof UnsendableResult || thrown instanceof LimitExceeded) throw thrown;
    if (!(thrown instanceof Mismatch)) throw unsendable('serialising it threw an error', thrown);
    const keys = thrown.isFinal ? thrown.keys.slice(0, 6) : thrown.keys;
    throw unsendable(`${formatPath(['result', ...keys])} ${thrown.problem}`);
  }
}
