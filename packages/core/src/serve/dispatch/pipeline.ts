import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/server';
import { checkResultSize } from '../limits/result-size.js';
import { logFailure } from '../telemetry/failure-log.js';
import { askConfirmer, askLegacyClient } from '../questions/ask-client.js';
import { requireCapabilities } from '../questions/capabilities.js';
import type { Call, McpResult, Policy } from './call.js';
import type { Exchange } from './exchange.js';
import { asProtocolError, errorResult, isInstance, reportFailure, ProtocolFault } from './failures.js';
import type { InFlight } from './in-flight.js';
import { readableBy } from './readable.js';
import { bindingOf, Denied, runRound } from './round.js';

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
    let abandoned: (() => void) | undefined;
    try {
      let retry = exchange.era === 'modern' ? exchange.retry : undefined;
      for (;;) {
        // Each round on its own, so that a shutdown does not wait for a person.
        const outcome = await inFlight.track(runRound(policy, call, exchange, retry));
        if ('result' in outcome) {
          const result = readableBy(exchange, outcome.result);
          checkResultSize(result, policy.limits);
          if ('isError' in result && result.isError) logFailure({ ...subject, event: 'tool-error' });
          const sent = call.cut ? call.cut(result as CallToolResult) : result;
          return sent instanceof Promise ? await inFlight.track(sent) : sent;
        }
        const { questions, state } = outcome;
        ({ abandoned } = outcome);
        if (exchange.confirm && state.confirmation?.given === false) {
          retry = { opened: state, responses: await askConfirmer(questions, exchange) };
          continue;
        }
        requireCapabilities(questions, exchange);
        checkResultSize(questions, policy.limits);
        if (exchange.era === 'modern') {
          const requestState = await inFlight.track(policy.seal.seal(state, bindingOf(call, exchange)));
          return { resultType: 'input_required', inputRequests: questions, requestState };
        }
        retry = { opened: state, responses: await askLegacyClient(questions, exchange) };
        abandoned = undefined;
      }
    } catch (error) {
      abandoned?.();
      exchange.signal?.throwIfAborted();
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
