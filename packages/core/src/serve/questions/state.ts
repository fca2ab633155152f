import { createHash, createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { warn } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';

/** How long a person has to answer. */
export const ANSWER_MS = 600_000;

const KEY_BYTES = 32;

/** What one round hands to the next, through the client. */
export interface RoundState {
  answers: Record<string, unknown>;
  /** On a tool with `confirm`. Each state has a ticket of its own, which is spent before the method runs. */
  confirmation?: { ticket: string; given: boolean };
}

/** Signs state for one call by one caller: `binding` is all that must be the same in the next round. */
export interface StateSeal {
  seal(this: void, state: RoundState, binding: unknown): string;
  /** `undefined` if it was altered, has expired, or belongs to another call. */
  open(this: void, token: unknown, binding: unknown): RoundState | undefined;
}

// A client may send the same arguments again with their keys in another order.
const sortedKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;

export function createStateSeal(stateKey: string | Uint8Array = randomBytes(KEY_BYTES)): StateSeal {
  if (Buffer.byteLength(stateKey) < KEY_BYTES) {
    warn({
      code: 'weak-state-key',
      subject: 'stateKey',
      message: `It is shorter than ${KEY_BYTES} bytes. A caller who guesses it can forge a confirmation.`,
      fix: 'Use a random one, such as the output of `openssl rand -base64 32`.',
    });
  }
  const sign = (body: string, binding: unknown): string => {
    const bound = createHash('sha256').update(JSON.stringify(binding, sortedKeys)).digest('base64url');
    return `${body}.${createHmac('sha256', stateKey).update(`class2mcp state ${bound} ${body}`).digest('base64url')}`;
  };
  return {
    seal: (state, binding) =>
      sign(Buffer.from(JSON.stringify({ ...state, expires: Date.now() + ANSWER_MS })).toString('base64url'), binding),
    open(token, binding) {
      if (typeof token !== 'string') return undefined;
      const body = token.split('.', 1)[0]!;
      const [given, expected] = [Buffer.from(token), Buffer.from(sign(body, binding))];
      if (given.length !== expected.length || !timingSafeEqual(given, expected)) return undefined;
      const { expires, ...state } = JSON.parse(Buffer.from(body, 'base64url').toString());
      return Date.now() < expires ? state : undefined;
    },
  };
}
