import type { InputRequest } from '@modelcontextprotocol/server';
import type { ToolOperation } from '../../call/registry.js';
import { isRecord } from '../../api/json.js';
import type { Store } from '../../api/store.js';
import type { Exchange } from '../dispatch/exchange.js';
import { missingCapability } from './capabilities.js';
import { Refusal } from '../dispatch/failures.js';
import { ANSWER_MS, type RoundState } from './state.js';

export const CONFIRM_KEY = 'confirm';

const MAX_SHOWN = 500;
/** A ticket stays spent for longer than its state is good, in case the nodes' clocks differ. */
const SPENT_MS = ANSWER_MS + 60_000;

/** The model chose the value, so it may not break the line or turn the text around. */
function shown(value: unknown): string {
  const text = (typeof value === 'string' ? value : JSON.stringify(value)).replaceAll(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}… (${text.length - MAX_SHOWN} more characters)` : text;
}

const child = (parent: unknown, key: string): unknown =>
  typeof parent === 'object' && parent !== null && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;

export function confirmQuestion(tool: ToolOperation, args: Record<string, unknown>): InputRequest {
  const { properties } = tool.definition('modern').inputSchema;
  const message = tool.confirm!.replaceAll(/\{([^{}\s]+)\}/g, (placeholder, path: string) => {
    const keys = path.split('.');
    const given = keys.reduce(child, args);
    const value = given === undefined ? child(child(properties, path), 'default') : given;
    if (value !== undefined) return shown(value);
    return child(properties, keys[0]!) ? '(not given)' : placeholder;
  });
  // Some clients accept a form with no fields without showing it to anyone.
  const requestedSchema = {
    type: 'object' as const,
    properties: { confirm: { type: 'boolean' as const, title: 'Yes, go ahead' } },
    required: ['confirm'],
  };
  return { method: 'elicitation/create', params: { mode: 'form', message, requestedSchema } };
}

/** Whether to put the question. `false` leaves it to a client that is trusted to have asked. Throws `Refusal`. */
export function mustAsk(question: InputRequest, exchange: Exchange, trustsClient: boolean): boolean {
  if (exchange.confirm || !missingCapability(question, exchange.capabilities)) return true;
  if (trustsClient && exchange.channel) return false;
  const message = 'The tool did not run: the user must confirm it, and this client cannot be asked.';
  throw new Refusal('confirmation-refused', message);
}

const isYes = (answer: unknown): boolean =>
  isRecord(answer) && answer['action'] === 'accept' && child(answer['content'], 'confirm') === true;

/** Whether the method may run now. `false` means that the person has yet to be asked. Throws `Refusal`. */
export async function redeem(
  confirmation: RoundState['confirmation'],
  answer: unknown,
  store: Store,
): Promise<boolean> {
  if (!confirmation || (!confirmation.given && answer === undefined)) return false;
  let fresh: boolean;
  try {
    // A no spends the ticket too, so that it cannot be sent again as a yes.
    fresh = await store.spend(confirmation.ticket, SPENT_MS);
  } catch {
    throw new Refusal('confirmation-refused', 'The tool did not run: the confirmation cannot be checked right now.');
  }
  if (!fresh) throw new Refusal('confirmation-refused', 'The tool did not run again: that answer was already used.');
  if (confirmation.given || isYes(answer)) return true;
  throw new Refusal('confirmation-refused', 'The tool did not run: the user did not confirm it.');
}
