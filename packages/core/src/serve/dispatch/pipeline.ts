import {
  type CallToolResult,
  type InputRequest,
  type InputRequiredResult,
  MissingRequiredClientCapabilityError,
} from '@modelcontextprotocol/server';
import { checkResultSize } from '../limits/result-size.js';
import { logFailure } from '../telemetry/failure-log.js';
import { missingCapability } from '../questions/capabilities.js';
import { ANSWER_MS } from '../questions/state.js';
import type { Exchange } from './exchange.js';
import { asProtocolError, errorResult, isInstance, reportFailure, ProtocolFault, Refusal } from './failures.js';
import type { InFlight } from './in-flight.js';
import { type Call, Denied, type McpResult, type Policy, runRound } from './round.js';

/** Before this revision, clients do not read `structuredContent`. */
const STRUCTURED_SINCE = '2025-06-18';

function requireCapabilities(questions: InputRequest[], { capabilities, era, channel }: Exchange): void {
  const missing = questions.map((question) => missingCapability(question, capabilities)).filter(Boolean);
  if (missing.length === 0) return;
  const requiredCapabilities = Object.assign({}, ...missing);
  const names = Object.keys(requiredCapabilities).join(' and ');
  const message = `This call needs the client's ${names} capability, which the client has not declared.`;
  if (era === 'modern' && channel) {
    throw new ProtocolFault(new MissingRequiredClientCapabilityError({ requiredCapabilities }, message));
  }
  const stateless = channel && !capabilities ? ' Over HTTP, a 2025 client can be asked only with legacySessions.' : '';
  throw new Refusal('missing-capability', message + stateless);
}

async function askLegacyClient(
  questions: Record<string, InputRequest>,
  { channel, signal }: Exchange,
): Promise<Record<string, unknown>> {
  const ask = async ([key, question]: [string, InputRequest]): Promise<[string, unknown]> => [
    key,
    await channel!.ask(question, { timeout: ANSWER_MS, signal }).catch(() => {
      throw new Refusal('question-failed', `The call stopped: the client gave no answer to ${question.method}.`);
    }),
  ];
  return Object.fromEntries(await Promise.all(Object.entries(questions).map(ask)));
}

function readableBy({ version = '' }: Exchange, result: McpResult): McpResult {
  const { content, structuredContent } = result as CallToolResult;
  if (version >= STRUCTURED_SINCE || structuredContent === undefined || content?.length) return result;
  return { ...result, content: [{ type: 'text', text: JSON.stringify(structuredContent) }] };
}

/**
 * The one way that a tool, a resource or a prompt is run. `unknown` gives the answer for an entry that the caller may
 * not use, and `errorData` goes with a refusal.
 */
export type Pipeline = (
  call: Call,
  exchange: Exchange,
  unknown: () => McpResult,
  errorData?: unknown,
) => Promise<McpResult | InputRequiredResult>;

export function createPipeline(policy: Policy, inFlight: InFlight): Pipeline {
  return async (call, exchange, unknown, errorData) => {
    const subject = { kind: call.entry.kind, name: call.entry.name, caller: exchange.caller };
    try {
      let retry = exchange.era === 'modern' ? exchange.retry : undefined;
      for (;;) {
        // Each round on its own, so that a shutdown does not wait for a person.
        const outcome = await inFlight.track(runRound(policy, call, exchange, retry));
        if ('result' in outcome) {
          const result = readableBy(exchange, outcome.result);
          checkResultSize(result, policy.limits);
          if ('isError' in result && result.isError) logFailure({ ...subject, event: 'tool-error' });
          return result;
        }
        const { questions, state } = outcome;
        requireCapabilities(Object.values(questions), exchange);
        checkResultSize(questions, policy.limits);
        if (exchange.era === 'modern') {
          return { resultType: 'input_required', inputRequests: questions, requestState: state };
        }
        retry = { state, responses: await askLegacyClient(questions, exchange) };
      }
    } catch (error) {
      if (exchange.signal?.aborted) throw exchange.signal.reason;

      if (isInstance(error, Denied)) {
        logFailure({ ...subject, event: 'access-denied' });
        return unknown();
      }
      if (isInstance(error, ProtocolFault)) {
        logFailure({ ...subject, event: 'request-refused', message: error.message.split('\n', 1)[0] });
        throw error.error;
      }
      const failure = reportFailure(error, subject, policy);
      if (subject.kind === 'tool') return errorResult(failure.message);
      throw asProtocolError(failure, errorData);
    }
  };
}
