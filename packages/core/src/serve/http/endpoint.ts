import { INVALID_REQUEST, isJsonContentType, PARSE_ERROR } from '@modelcontextprotocol/server';
import { addressOf, type Caller, callerOf } from '../access/caller.js';
import type { Admission, Gate } from '../access/gate.js';
import { rpcRefusal } from '../access/reply.js';
import { BATCH_TOO_LONG, MAX_BATCH, type ResolvedLimits } from '../limits/limits.js';
import { REQUEST_BYTES } from '../limits/message-cost.js';
import { isRecord } from '../../api/json.js';
import { inCallersTrace } from '../telemetry/trace.js';
import type { ExtraRoute } from '../contract.js';
import { MODERN_VERSION } from '../dispatch/exchange.js';
import { dropNullArguments } from '../null-arguments.js';
import { requestIdOf } from '../request-id.js';
import type { ServerParts } from '../sdk-server.js';
import { createHttpFastPath } from '../fast-path/http.js';
import { callsIn, readMessage } from './incoming-message.js';
import { failureReply, invalidMessage } from './refusals.js';
import { abandon, type HttpResponse, type HttpRequest, isStream } from './request.js';
import { narrowSubscriptions, scopeChallenge } from './scope-checks.js';
import { acceptsOnlyJson, answerOfSdk, gatherAsJson, passOn } from './sdk-answer.js';
import { createSdkHandler, type Handover, handovers } from './sdk-handler.js';
import { createSessions } from './sessions.js';
import { untilTokenExpires } from './token-expiry.js';

/** The server, the web request and the streams that the SDK makes for each request that it answers. */
const SDK_REQUEST_BYTES = 24 * 1024;
const BOTH_FORMS = 'application/json, text/event-stream';

export interface EndpointOptions {
  gate: Gate;
  limits: ResolvedLimits;
  /** Whether the application takes no more calls. */
  closed(this: void): boolean;
}

/** Takes an HTTP request from its first check to its answer. */
export interface Endpoint {
  /** Answers as the MCP endpoint, or as `route`. Never rejects. It may leave a hold on the request. */
  answer(request: HttpRequest, route?: ExtraRoute): Promise<HttpResponse>;
  /** Ends the streams and the sessions. */
  close(): Promise<void>;
}

const withHeaders = (answer: HttpResponse, more: Record<string, string> | undefined): HttpResponse =>
  more ? { ...answer, headers: { ...answer.headers, ...more } } : answer;

export function createEndpoint(parts: ServerParts, { gate, closed }: EndpointOptions): Endpoint {
  const { dispatcher, options, budget } = parts;
  const { trustProxy = 0 } = options;
  const fastPath = createHttpFastPath(parts);
  const handler = createSdkHandler(parts);
  const sessions = options.legacySessions ? createSessions(parts) : undefined;
  const methods = sessions ? ['GET', 'POST', 'DELETE'] : ['POST'];

  async function throughSdk(
    request: HttpRequest,
    message: unknown,
    origin: Handover,
    inSession: boolean,
  ): Promise<HttpResponse> {
    const hold = request.hold!;
    hold.resize(hold.bytes + SDK_REQUEST_BYTES);
    const { method, params } = isRecord(message) ? message : {};
    if (method === 'subscriptions/listen') await narrowSubscriptions(params, origin, dispatcher);
    if (method === 'tools/call' && isRecord(params) && typeof params['name'] === 'string') origin.tool = params['name'];
    const endless = method === 'subscriptions/listen' || request.method === 'GET';
    const onlyJson = !endless && (origin.version ?? '') < MODERN_VERSION && acceptsOnlyJson(request.header('accept'));
    // Questions go out on a stream, so a client that reads none cannot be asked, whatever it declares.
    if (onlyJson && method === 'initialize' && isRecord(params) && isRecord(params['capabilities']))
      params['capabilities'] = {};
    const web = request.web(onlyJson ? BOTH_FORMS : undefined);
    handovers.set(web, origin);
    const answer = await inCallersTrace(
      (name) => request.header(name),
      () =>
        inSession
          ? sessions!.answer(web, message, origin)
          : handler.fetch(web, { parsedBody: message }).then(answerOfSdk),
    );
    if (!isStream(answer)) return answer;
    if (endless) return untilTokenExpires(answer, origin.caller.auth);
    return onlyJson ? gatherAsJson(answer, Array.isArray(message), hold) : answer;
  }

  async function answerMcp(request: HttpRequest, caller: Caller): Promise<HttpResponse> {
    if (!methods.includes(request.method))
      return withHeaders(rpcRefusal(405, 'Method not allowed.'), { allow: methods.join(', ') });
    const hold = (request.hold = budget.open(caller));
    let message: unknown;
    try {
      if (request.method === 'POST') {
        const type = request.header('content-type');
        if (type !== 'application/json' && !isJsonContentType(type)) {
          return invalidMessage(
            caller,
            415,
            INVALID_REQUEST,
            'Unsupported Media Type: Content-Type must be application/json',
          );
        }
        message = await readMessage(request, parts);
        if (message === undefined) return invalidMessage(caller, 400, PARSE_ERROR, 'Parse error: the body is not JSON');
        if (Array.isArray(message) && message.length > MAX_BATCH)
          return invalidMessage(caller, 400, INVALID_REQUEST, BATCH_TOO_LONG);
        dropNullArguments(message);
      }
      const room = budget.grow(
        hold,
        request.method === 'GET' ? { calls: 1, bytes: REQUEST_BYTES } : { calls: callsIn(message), bytes: 0 },
        request.onGone,
      );
      if (room) await room;
      const version = request.header('mcp-protocol-version') ?? undefined;
      const origin: Handover = { caller, headers: request.headers, version, hold };
      const challenge = options.auth && (await scopeChallenge(message, origin, dispatcher, gate));
      if (challenge) return challenge;
      if (closed()) return rpcRefusal(503, 'The server is closing.');

      const inSession = sessions?.takes(request, message) ?? false;
      const quick = inSession ? undefined : await fastPath(message, request, origin);
      const answer = quick ?? (await throughSdk(request, message, origin, inSession));
      const signInAgain = Array.isArray(message) ? undefined : gate.lateChallenge(caller);
      if (signInAgain) abandon(answer);
      return signInAgain ?? answer;
    } catch (error) {
      await request.discardBody();
      return failureReply(error, caller, requestIdOf(message));
    }
  }

  /** Until a token has been checked or a sign-in page answered, the request counts against its address. */
  async function admitStranger(request: HttpRequest): Promise<Admission> {
    const address = addressOf(request.peer, request.header('x-forwarded-for'), trustProxy);
    const hold = (request.hold = budget.open(callerOf(undefined, address)));
    const room = budget.grow(hold, { calls: 0, bytes: REQUEST_BYTES }, request.onGone);
    if (room) await room;
    const admission = await gate.admit(request);
    if (!admission.reply) hold.release();
    return admission;
  }

  async function answerRoute(request: HttpRequest, route: ExtraRoute, caller?: Caller): Promise<HttpResponse> {
    try {
      return passOn(await route.respond(request.web(), caller?.auth));
    } catch (error) {
      return failureReply(error, caller);
    }
  }

  return {
    async answer(request, route) {
      try {
        if (route?.open) return gate.screen(request) ?? (await answerRoute(request, route));
        const admission = await (options.auth ? admitStranger(request) : gate.admit(request));
        if (admission.reply) return admission.reply;
        const { caller, headers } = admission;
        return withHeaders(await (route ? answerRoute(request, route, caller) : answerMcp(request, caller)), headers);
      } catch (error) {
        await request.discardBody();
        return failureReply(error, undefined);
      }
    },
    async close() {
      await Promise.all([handler.close(), sessions?.close()]);
    },
  };
}
