import { type CallToolResult, SERVER_INFO_META_KEY, type Tool } from '@modelcontextprotocol/client';
import {
  type CallContext,
  type Era,
  InvalidArguments,
  isRecord,
  ToolError,
  type ToolOperation,
} from '@class2mcp/core/internal';
import { relayOf } from '@class2mcp/core/internal/run';
import { acceptArguments } from '../agent/execute.js';
import { LONGEST_CALL_MS } from '../connection/call-clock.js';
import { CallFailure } from '../connection/call-failure.js';
import { asksQuestions, callTool } from '../connection/call.js';
import type { Upstream } from '../connection/upstream.js';
import type { UsableTool } from '../connection/tool-list.js';
import { definitionOf } from './definition.js';
import { passedMeta } from './passed-meta.js';
import { type HeldCalls, isQuestion, RelayedCall } from './relayed-call.js';

/** A tool of another server, with what the gateway needs to call it. */
export interface RelayedTool {
  upstream: Upstream;
  usable: UsableTool;
  held: HeldCalls;
  /** The config's own limit for a call, if it sets one. */
  limitMs: number | undefined;
}

/** What a round that ends in questions leaves for the next: the id of the held call, or a 2026 server's own state. */
interface RoundNote {
  held?: string;
  requestState?: string;
}

function resultFor(era: Era, { _meta, ...result }: CallToolResult): CallToolResult {
  const { [SERVER_INFO_META_KEY]: _serverInfo, ...meta } = _meta ?? {};
  const { content, structuredContent } = result;
  // Before 2026-07-28, structured content is always an object.
  const wraps = era === 'legacy' && structuredContent !== undefined && !isRecord(structuredContent);
  return {
    ...result,
    content: Array.isArray(content) ? content : [],
    ...(wraps && { structuredContent: { result: structuredContent } }),
    ...(Object.keys(meta).length > 0 && { _meta: meta }),
  };
}

function callFor({ upstream, usable, held, limitMs }: RelayedTool, args: object, context: CallContext): RelayedCall {
  const relay = relayOf(context);
  const { capabilities, resumed } = relay;
  const { held: id, requestState } = (resumed?.note ?? {}) as RoundNote;
  if (id !== undefined) {
    const call = held.get(id)?.resume(id, resumed!.answers);
    if (call) return call;
    throw new ToolError('The call that asked this question is over, or is held by another process. It may have run.');
  }
  return new RelayedCall(context, capabilities, held, (settings) =>
    callTool(upstream, usable, args, {
      ...settings,
      timeoutMs: limitMs,
      resume: resumed && { inputResponses: resumed.answers, requestState },
      metaFor: (isModern) => passedMeta(relay, context.headers, { isModern, traces: upstream.role.traces }),
    }),
  );
}

async function runRound(relayed: RelayedTool, args: object, context: CallContext, era: Era): Promise<CallToolResult> {
  const call = callFor(relayed, args, context);
  const step = await call.next(context).catch((error: CallFailure) => {
    throw new ToolError(error.message);
  });
  if ('questions' in step) {
    const { id, abandon } = call.hold();
    return relayOf(context).pause(step.questions, { held: id } satisfies RoundNote, abandon);
  }
  const { outcome } = step;
  if (!asksQuestions(outcome)) return resultFor(era, outcome);
  const { inputRequests = {}, requestState } = outcome;
  if (!Object.values(inputRequests).every(isQuestion)) {
    throw new ToolError(`The server "${relayed.upstream.name}" asked a question that is not as the protocol says.`);
  }
  return relayOf(context).pause(inputRequests, { requestState } satisfies RoundNote);
}

/** One tool of another server, as a tool of ours. */
export function operationOf(name: string, relayed: RelayedTool): ToolOperation {
  const { usable, limitMs } = relayed;
  const definitions: Partial<Record<Era, Tool>> = {};
  return {
    kind: 'tool',
    name,
    talks: true,
    timeoutMs: limitMs ?? LONGEST_CALL_MS,
    definition: (era) => (definitions[era] ??= definitionOf(name, usable, era)),
    accept(given) {
      try {
        const args = acceptArguments(usable, given);
        return { arguments: args, run: (context, era) => runRound(relayed, args, context, era) };
      } catch (error) {
        throw error instanceof CallFailure ? new InvalidArguments(error.message) : error;
      }
    },
  };
}
