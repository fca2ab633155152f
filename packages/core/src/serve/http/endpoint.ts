import { INTERNAL_ERROR, INVALID_REQUEST, isJsonContentType, PARSE_ERROR } from '@modelcontextprotocol/server';
import type { Caller } from '../access/caller.js';
import type { Gate } from '../access/gate.js';
import { jsonReply, type Reply, rpcRefusal } from '../access/reply.js';
import { checkMessageDepth, checkParsedDepth } from '../limits/depth.js';
import { limitReply } from '../limits/http-body.js';
import { LimitExceeded, type ResolvedLimits } from '../limits/limits.js';
import { isRecord } from '../../api/json.js';
import { logFailure } from '../telemetry/failure-log.js';
import { inCallersTrace } from '../telemetry/trace.js';
import type { ExtraRoute } from '../contract.js';
import { dropNullArguments } from '../null-arguments.js';
import type { ServerParts } from '../sdk-server.js';
import { createHttpFastPath } from '../fast-path/http.js';
import { type HttpResponse, type HttpRequest, isWeb } from './request.js';
import { narrowSubscriptions, scopeChallenge } from './scope-checks.js';
import { createSdkHandler, type Handover, handovers } from './sdk-handler.js';
import { createSessions } from './sessions.js';
import { untilTokenExpires } from './token-expiry.js';

/** The members of a 2025-03-26 batch run at once, and each may have a result of `maxResultBytes`. */
const MAX_BATCH = 16;

export interface EndpointOptions {
  gate: Gate;
  limits: ResolvedLimits;
  /** Whether the application takes no more calls. */
  closed(this: void): boolean;
}

/** Takes an HTTP request from its first check to its answer. */
export interface Endpoint {
  /** Answers as the MCP endpoint, or as `route`. Never rejects. */
  answer(request: HttpRequest, route?: ExtraRoute): Promise<HttpResponse>;
  /** Ends the streams and the sessions. */
  close(): Promise<void>;
}

const rpcError = (status: number, code: number, message: string): Reply =>
  jsonReply(status, { jsonrpc: '2.0', id: null, error: { code, message } });

function invalid(caller: Caller, status: number, code: number, message: string): Reply {
  logFailure({ event: 'invalid-message', caller, message });
  return rpcError(status, code, message);
}

function withHeaders(answer: HttpResponse, more: Record<string, string> | undefined): HttpResponse {
  if (!more) return answer;
  if (!isWeb(answer)) return { ...answer, headers: { ...answer.headers, ...more } };
  const { status, body } = answer;
  return new Response(body, { status, headers: { ...Object.fromEntries(answer.headers), ...more } });
}

function parse(body: string | { parsed: unknown }, limits: ResolvedLimits): unknown {
  if (typeof body !== 'string') {
    checkParsedDepth(body.parsed, limits);
    return body.parsed;
  }
  checkMessageDepth(body, limits);
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

export function createEndpoint(parts: ServerParts, { gate, limits, closed }: EndpointOptions): Endpoint {
  const { dispatcher, options } = parts;
  const fastPath = createHttpFastPath(parts);
  const handler = createSdkHandler(parts);
  const sessions = options.legacySessions ? createSessions(parts) : undefined;
  const methods = sessions ? ['GET', 'POST', 'DELETE'] : ['POST'];

  async function answerMcp(request: HttpRequest, caller: Caller): Promise<HttpResponse> {
    if (!methods.includes(request.method))
      return withHeaders(rpcRefusal(405, 'Method not allowed.'), { allow: methods.join(', ') });
    let message: unknown;
    if (request.method === 'POST') {
      const type = request.header('content-type');
      if (type !== 'application/json' && !isJsonContentType(type)) {
        return invalid(caller, 415, INVALID_REQUEST, 'Unsupported Media Type: Content-Type must be application/json');
      }
      message = parse((await request.body()) ?? '', limits);
      if (message === undefined) return invalid(caller, 400, PARSE_ERROR, 'Parse error: the body is not JSON');
      if (Array.isArray(message) && message.length > MAX_BATCH) {
        return invalid(caller, 400, INVALID_REQUEST, `The batch is too long: the limit is ${MAX_BATCH} messages.`);
      }
      dropNullArguments(message);
    }
    const version = request.header('mcp-protocol-version') ?? undefined;
    const origin: Handover = { caller, headers: request.headers, version };
    const challenge = options.auth && (await scopeChallenge(message, origin, dispatcher, gate));
    if (challenge) return challenge;
    if (closed()) return rpcRefusal(503, 'The server is closing.');

    const inSession = sessions?.takes(request, message);
    const quick = inSession ? undefined : await fastPath(message, request, origin);
    if (quick) return quick;

    const { method, params } = isRecord(message) ? message : {};
    if (method === 'subscriptions/listen') await narrowSubscriptions(params, origin, dispatcher);
    if (method === 'tools/call' && isRecord(params) && typeof params['name'] === 'string') origin.tool = params['name'];
    const web = request.web();
    handovers.set(web, origin);
    const answer = await inCallersTrace<Promise<HttpResponse>>(
      (name) => request.header(name),
      () => (inSession ? sessions!.answer(web, message, caller) : handler.fetch(web, { parsedBody: message })),
    );
    const endless = method === 'subscriptions/listen' || request.method === 'GET';
    return endless ? untilTokenExpires(answer, request, caller.auth) : answer;
  }

  function failed(error: unknown, caller?: Caller): Reply {
    if (error instanceof LimitExceeded) return limitReply(error, caller);
    const reference = logFailure({ event: 'request-failed', caller, error });
    return rpcError(500, INTERNAL_ERROR, `Internal server error. Its reference in the server's log is ${reference}.`);
  }

  return {
    async answer(request, route) {
      try {
        if (route?.open) return gate.screen(request) ?? (await route.respond(request.web(), undefined));
        const admission = await gate.admit(request);
        if (admission.reply) return admission.reply;
        const { caller, headers } = admission;
        const answering = route
          ? (async () => route.respond(request.web(), caller.auth))()
          : answerMcp(request, caller);
        return withHeaders(await answering.catch((error: unknown) => failed(error, caller)), headers);
      } catch (error) {
        return failed(error);
      }
    },
    async close() {
      await Promise.all([handler.close(), sessions?.close()]);
    },
  };
}
