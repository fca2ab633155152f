import { markLostDigits } from '../schema/lost-digits.js';

type Message = { params?: { arguments?: unknown } } | null;

/** `JSON.parse` for a message or a batch, except that a rounded whole number among the arguments will be refused. */
export function parseMessage(text: string): unknown {
  const parsed = JSON.parse(text) as Message | Message[];
  const marked = markLostDigits(text);
  if (marked === text) return parsed;
  const twins = [JSON.parse(marked) as Message | Message[]].flat();
  for (const [at, message] of [parsed].flat().entries()) {
    if (message?.params?.arguments) message.params.arguments = twins[at]!.params!.arguments;
  }
  return parsed;
}
