// Gets the answers to a round's questions within the request, where the client is not going to repeat it.
import { randomUUID } from 'node:crypto';
import type { ElicitRequestFormParams, InputRequest } from '@modelcontextprotocol/server';
import type { Answers, Questions } from '../dispatch/call.js';
import type { Exchange } from '../dispatch/exchange.js';
import { Refusal } from '../dispatch/failures.js';
import { untilAborted } from '../dispatch/middleware.js';
import { CONFIRM_KEY } from './confirmation.js';
import { formFor } from './forms.js';
import { ANSWER_MS } from './state.js';

function inLegacyForm(question: InputRequest, version: string | undefined): InputRequest {
  if (question.method !== 'elicitation/create') return question;
  const { params } = question;
  const changed = params.mode === 'url' ? { ...params, elicitationId: randomUUID() } : formFor(params, version);
  return { ...question, params: changed } as InputRequest;
}

export async function askLegacyClient(questions: Questions, { channel, signal, version }: Exchange): Promise<Answers> {
  const ask = async ([key, question]: readonly [string, InputRequest]): Promise<[string, unknown]> => [
    key,
    await channel!.ask(question, { timeout: ANSWER_MS, signal }).catch(() => {
      throw new Refusal('question-failed', `The call stopped: the client gave no answer to ${question.method}.`);
    }),
  ];
  const readable = Object.entries(questions).map(([key, question]) => [key, inLegacyForm(question, version)] as const);
  return Object.fromEntries(await Promise.all(readable.map(ask)));
}

/** Puts a confirmation to the `confirm` function of `app.call`. Only `true` is a yes. */
export async function askConfirmer(questions: Questions, { confirm, signal }: Exchange): Promise<Answers> {
  const { message } = questions[CONFIRM_KEY]!.params as ElicitRequestFormParams;
  const answer: unknown = await (signal ? untilAborted(() => confirm!(message), signal) : confirm!(message));
  return { [CONFIRM_KEY]: { action: 'accept', content: { confirm: answer === true } } };
}
