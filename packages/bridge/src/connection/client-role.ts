import {
  type Client,
  type ClientCapabilities,
  type InputRequest,
  METHOD_NOT_FOUND,
  ProtocolError,
} from '@modelcontextprotocol/client';
import { RAISED_BY } from '../transports/event-stream.js';
import type { OpenRequest } from '../transports/tap.js';
import type { Asker, OpenCalls } from './open-calls.js';

export interface QuestionContext {
  serviceName: string;
  signal?: AbortSignal;
  /** Whoever made the call that raised it, where that can be told. */
  asker?: Asker;
}

/** What the servers see of us as a client. A bridge and the gateway differ in it. */
export interface ClientRole {
  capabilities: ClientCapabilities;
  /** What it throws is told to the server, or to the caller. */
  answer(question: InputRequest, context: QuestionContext): Promise<unknown>;
  /** Whether each request gets an OpenTelemetry span. */
  traces?: boolean;
}

const QUESTIONS = new Set(['elicitation/create', 'sampling/createMessage', 'roots/list']);

/** Answers the questions that a 2025 server sends as requests. The calls that may be waiting do not time out meanwhile. */
export function answerRequests(
  client: Client,
  { role, serviceName }: { role: ClientRole; serviceName: string },
  calls: OpenCalls,
  requests: Map<unknown, OpenRequest>,
): void {
  client.fallbackRequestHandler = async ({ method, params: { _meta, task: _task, ...params } = {} }, { mcpReq }) => {
    if (!QUESTIONS.has(method)) throw new ProtocolError(METHOD_NOT_FOUND, 'Method not found');
    const { [RAISED_BY]: id, progressToken: _token, ...meta } = _meta ?? {};
    const question = { method, params: Object.keys(meta).length > 0 ? { ...params, _meta: meta } : params };
    const args = requests.get(id)?.params?.arguments;
    const waiting = [...calls].filter((call) => id === undefined || call.args === args);
    const asker = id === undefined ? calls.askerOfAny() : waiting[0]?.asker;
    for (const { clock } of waiting) clock.countQuestion(1);
    try {
      return (await role.answer(question as InputRequest, { serviceName, signal: mcpReq.signal, asker })) as never;
    } finally {
      for (const { clock } of waiting) clock.countQuestion(-1);
    }
  };
}
