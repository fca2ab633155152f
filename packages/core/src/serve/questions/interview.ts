import type { InputRequest } from '@modelcontextprotocol/server';
import type { Ask } from '../dispatch/context.js';
import { checkAnswer, invalidAnswer } from './answers.js';

export interface InterviewOptions {
  /** By key: those of earlier rounds, and those that came with this one. */
  answers: Record<string, unknown>;
  /** Ends the round with these questions. `used` holds the answers to carry into the next. */
  onUnanswered(this: void, questions: Record<string, InputRequest>, used: Record<string, unknown>): unknown;
  /** Ends the round with an error that the method cannot catch. */
  onFault(this: void, fault: unknown): void;
}

/** A promise that never settles. It is a new one each time: a shared one would keep every abandoned method alive. */
export const never = (): Promise<never> => new Promise(() => {});

/** The questions of one round. */
export function createInterview({ answers, onUnanswered, onFault }: InterviewOptions): Ask {
  const unanswered = new Map<string, InputRequest>();
  const used = new Map<string, unknown>();

  const endRound = (): unknown => onUnanswered(Object.fromEntries(unanswered), Object.fromEntries(used));

  return async (question, key = String(unanswered.size + used.size)) => {
    if (unanswered.has(key) || used.has(key)) {
      throw new Error(`Two questions of one call have the key ${JSON.stringify(key)}. Give each its own.`);
    }
    if (!Object.hasOwn(answers, key)) {
      if (unanswered.size === 0) setImmediate(endRound);
      unanswered.set(key, question);
      return never();
    }
    used.set(key, answers[key]);
    const checked = await checkAnswer(question, answers[key]);
    if ('answer' in checked) return structuredClone(checked.answer);
    onFault(invalidAnswer(key, checked.problems));
    return never();
  };
}
