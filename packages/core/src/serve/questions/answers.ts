import { type InputRequest, isSpecType } from '@modelcontextprotocol/server';
import type { JsonSchema } from '../../api/json.js';
import { checkJsonSchema } from '../../schema/json-schema.js';
import { invalidParams, ProtocolFault } from '../dispatch/failures.js';

export type Checked = { answer: unknown } | { problems: string[] };

export const invalidAnswer = (key: string, problems: string[]): ProtocolFault =>
  new ProtocolFault(
    invalidParams(`The answer to question ${JSON.stringify(key)} is not valid.\n${problems.join('\n')}`),
  );

const malformed = (kind: string): Checked => ({ problems: [`It is not ${kind}.`] });

async function checkElicited(answer: unknown, schema: JsonSchema | undefined): Promise<Checked> {
  // Some clients send `content: null` with a refusal.
  const { action, content } = (answer ?? {}) as { action?: unknown; content?: unknown };
  if (action === 'decline' || action === 'cancel') return { answer: { action } };
  // A page that the person opens gives its data to the application, never to the client.
  if (!schema) return action === 'accept' ? { answer: { action } } : malformed('an ElicitResult');
  const accepted = { action, content: content ?? {} };
  if (!isSpecType.ElicitResult(accepted)) return malformed('an ElicitResult');
  const problems = await checkJsonSchema(schema, accepted.content);
  return problems.length > 0 ? { problems } : { answer: accepted };
}

/** An answer comes from the client, so it is checked as arguments are. */
export async function checkAnswer(question: InputRequest, answer: unknown): Promise<Checked> {
  if (question.method === 'elicitation/create') {
    return checkElicited(answer, (question.params as { requestedSchema?: JsonSchema }).requestedSchema);
  }
  if (question.method === 'roots/list') {
    return isSpecType.ListRootsResult(answer) ? { answer } : malformed('a ListRootsResult');
  }
  return isSpecType.CreateMessageResultWithTools(answer) ? { answer } : malformed('a CreateMessageResult');
}
