import { Memo } from '../../schema/checker.js';
import { LimitExceeded, resolveLimits } from '../../serve/limits/limits.js';
import type { ValueOptions } from '../class-facts.js';

const limitsOf = new WeakMap<ValueOptions, number>();

/** The state of one result's serialisation. */
export class Serialisation extends Memo {
  depth = 0;
  /** The least that the JSON made so far will take as text. */
  bytes = 0;
  readonly #most: number;

  constructor(options: ValueOptions) {
    super();
    if (!limitsOf.has(options)) limitsOf.set(options, resolveLimits(options.limits).maxResultBytes);
    this.#most = limitsOf.get(options)!;
  }

  /** Stops at `limits.maxResultBytes`. A few objects that refer to each other twice over can stand for any amount. */
  spend(bytes: number): void {
    if ((this.bytes += bytes) <= this.#most) return;
    const message = `The method ran, but its result is too large to send: the limit is ${this.#most} bytes. Ask for less.`;
    throw new LimitExceeded('maxResultBytes', message);
  }

  /** Counts a string, a number, a boolean or `null`. */
  scalar<T>(json: T): T {
    this.spend(typeof json === 'string' ? json.length + 2 : 1);
    return json;
  }

  /** Refuses bytes that would pass the limit, before they are written as base64. */
  checkRoom(value: unknown): void {
    if (value instanceof Uint8Array && this.bytes + value.length > this.#most) this.spend(value.length);
  }

  /** Gives a function that takes back what is counted from now on, for an attempt that fails. */
  mark(): () => void {
    const { depth, bytes } = this;
    return () => void Object.assign(this, { depth, bytes });
  }
}

/** Gives a value as JSON of its shape, or throws a `Mismatch`. */
export type Send = (value: unknown, serialisation: Serialisation) => unknown;
