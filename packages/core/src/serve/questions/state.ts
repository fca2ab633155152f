import { createHash, randomBytes } from 'node:crypto';
import { createRequestStateCodec } from '@modelcontextprotocol/server';
import { lazy } from '../../call/awaitable.js';
import { warn } from '../../api/errors/problem.js';
import { isRecord } from '../../api/json.js';

/** How long a person has to answer. */
export const ANSWER_MS = 600_000;

const KEY_BYTES = 32;

/** What one round hands to the next, through the client. */
export interface RoundState {
  answers: Record<string, unknown>;
  /** What an operation that passes on another's questions needs in order to go on. */
  note?: unknown;
  /** On a tool with `confirm`. Each state has a ticket of its own, which is spent before the method runs. */
  confirmation?: { ticket: string; given: boolean };
}

/** Signs state for one call by one caller: `binding` is all that must be the same in the next round. */
export interface StateSeal {
  seal(this: void, state: RoundState, binding: unknown): Promise<string>;
  /** `undefined` if it was altered, has expired, or belongs to another call. */
  open(this: void, token: unknown, binding: unknown): Promise<RoundState | undefined>;
}

// A client may send the same arguments again with their keys in another order.
const sortedKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value;

const digestOf = (binding: unknown): string =>
  createHash('sha256').update(JSON.stringify(binding, sortedKeys)).digest('base64url');

/** Base64 has several spellings of the same bytes, and the codec takes them all. */
const isCanonical = (text: string): boolean => Buffer.from(text, 'base64url').toString('base64url') === text;

export function createStateSeal(stateKey: string | Uint8Array = randomBytes(KEY_BYTES)): StateSeal {
  if (Buffer.byteLength(stateKey) < KEY_BYTES) {
    warn({
      code: 'weak-state-key',
      subject: 'stateKey',
      message: `It is shorter than ${KEY_BYTES} bytes. A caller who guesses it can forge a confirmation.`,
      fix: 'Use a random one, such as the output of `openssl rand -base64 32`.',
    });
  }
  // The codec refuses a short key, which here is only warned of.
  const codec = lazy(() =>
    createRequestStateCodec<{ state: RoundState; bound: string }>({
      key: createHash('sha256').update('class2mcp state ').update(stateKey).digest(),
      // It counts whole seconds, the last one included.
      ttlSeconds: ANSWER_MS / 1000 - 1,
    }),
  );
  return {
    seal: (state, binding) => codec().mint({ state, bound: digestOf(binding) }),
    async open(token, binding) {
      if (typeof token !== 'string' || !isCanonical(token.slice(token.lastIndexOf('.') + 1))) return undefined;
      const opened = await codec()
        .verify(token, undefined as never)
        .catch(() => undefined);
      return opened?.bound === digestOf(binding) ? opened.state : undefined;
    },
  };
}
