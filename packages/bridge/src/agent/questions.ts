import {
  type CallToolResult,
  type ElicitRequestParams,
  type ElicitResult,
  type InputRequiredResult,
  isSpecType,
  METHOD_NOT_FOUND,
  ProtocolError,
} from '@modelcontextprotocol/client';
import { isRecord, messageOf } from '@class2mcp/core/internal';
import { CallFailure } from '../connection/call-failure.js';
import { asksQuestions, type CallSettings, callTool, warnOfListener } from '../connection/call.js';
import type { ClientRole } from '../connection/client-role.js';
import type { Upstream } from '../connection/upstream.js';
import type { UsableTool } from '../connection/tool-list.js';
import { unlessAborted } from '../transports/unless-aborted.js';

/** Answers a server's question, usually by putting it to a person. */
export type OnElicit = (
  params: ElicitRequestParams,
  context: { serviceName: string },
) => ElicitResult | Promise<ElicitResult>;

const MAX_ROUNDS = 100;

function withDefaults(params: ElicitRequestParams, answer: ElicitResult): ElicitResult {
  if (params.mode === 'url' || answer.action !== 'accept') return answer;
  const fields = Object.entries(params.requestedSchema.properties);
  const defaults = fields.flatMap(([name, field]) => (field.default === undefined ? [] : [[name, field.default]]));
  return { ...answer, content: { ...Object.fromEntries(defaults), ...answer.content } };
}

async function elicit(onElicit: OnElicit, params: unknown, serviceName: string): Promise<ElicitResult> {
  if (!isSpecType.ElicitRequestParams(params)) throw new Error('The question is not as the protocol says.');
  const question = params as ElicitRequestParams;
  try {
    const answer: unknown = await onElicit(question, { serviceName });
    if (isRecord(answer) && isSpecType.ElicitResult(answer)) return withDefaults(question, answer as ElicitResult);
    throw new TypeError('`onElicit` must give { action, content? }, where action is accept, decline or cancel.');
  } catch (error) {
    // The application's own error is for its developer, not for the server or the model.
    warnOfListener(error);
    throw new Error('`onElicit` failed.', { cause: error });
  }
}

/** A bridge answers elicitations if it has `onElicit`, and no other question. */
export function bridgeRole(onElicit: OnElicit | undefined): ClientRole {
  return {
    capabilities: onElicit ? { elicitation: { form: {}, url: {} } } : {},
    async answer({ method, params }, { serviceName }) {
      if (method !== 'elicitation/create') throw new ProtocolError(METHOD_NOT_FOUND, `A bridge answers no ${method}.`);
      if (onElicit) return elicit(onElicit, params, serviceName);
      throw new ProtocolError(METHOD_NOT_FOUND, 'The bridge has no `onElicit` to answer a question with.');
    },
  };
}

async function answerAll(upstream: Upstream, asked: InputRequiredResult, signal?: AbortSignal): Promise<object> {
  const answers: [string, unknown][] = [];
  try {
    // One at a time, since one person answers them.
    for (const [key, question] of Object.entries(asked.inputRequests ?? {})) {
      const answering = upstream.role.answer(question, { serviceName: upstream.name, signal });
      answers.push([key, await unlessAborted(answering, signal)]);
    }
    return Object.fromEntries(answers);
  } catch (error) {
    if (signal?.aborted) throw new CallFailure('call-cancelled', 'The call was cancelled at a question.');
    const why = upstream.safeText(messageOf(error));
    throw new CallFailure('question-unanswered', `The server "${upstream.name}" asked a question. ${why}`);
  }
}

/** Calls a tool, and repeats the call with the answers for as long as a 2026 server has questions. */
export async function callAndAnswer(
  upstream: Upstream,
  tool: UsableTool,
  args: object,
  settings: CallSettings,
): Promise<CallToolResult> {
  let outcome = await callTool(upstream, tool, args, settings);
  for (let round = 1; asksQuestions(outcome); round++) {
    if (round > MAX_ROUNDS) {
      const message = `The server "${upstream.name}" still had questions after ${MAX_ROUNDS} rounds of them.`;
      throw new CallFailure('question-unanswered', message);
    }
    const inputResponses = await answerAll(upstream, outcome, settings.signal);
    const resume = { inputResponses, requestState: outcome.requestState };
    outcome = await callTool(upstream, tool, args, { ...settings, resume });
  }
  return outcome;
}
