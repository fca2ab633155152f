// The SDK checks a call's request twice with zod, and its result once. The usual call and result are plainly right.
import type { Result, Server, ServerContext } from '@modelcontextprotocol/server';
import { isRecord } from '../../api/json.js';

export type CallHandler = (params: unknown, context: ServerContext) => Promise<Result>;

const hasOnly = (value: object, keys: string[]): boolean => Object.keys(value).every((key) => keys.includes(key));
const [PARAMS, BLOCK] = [
  ['name', 'arguments'],
  ['type', 'text'],
];
const RESULT = ['resultType', 'content', 'structuredContent', '_meta'];

/** zod leaves out a key `__proto__`, so such a call stays the SDK's. */
const isPlainRecord = (value: unknown): boolean =>
  value === undefined || (isRecord(value) && !Object.hasOwn(value, '__proto__'));

export function isPlainCall(params: unknown): boolean {
  return (
    isRecord(params) && typeof params.name === 'string' && isPlainRecord(params.arguments) && hasOnly(params, PARAMS)
  );
}

/** One block of text, and perhaps the same as an object. */
export function isPlainResult(result: Result): boolean {
  const { resultType = 'complete', content, structuredContent, _meta = {} } = result;
  const block: unknown = Array.isArray(content) && content.length === 1 && content[0];
  const isText = isRecord(block) && block.type === 'text' && typeof block.text === 'string' && hasOnly(block, BLOCK);
  const isBare = resultType === 'complete' && isRecord(_meta) && hasOnly(_meta, []);
  return isText && isBare && isPlainRecord(structuredContent) && hasOnly(result, RESULT);
}

/**
 * Has a plain call go straight to `handler`. Gives the handler to register with the server, which is reached by any
 * other call, and by a plain one whose outcome needs the SDK's checks after all. A release without `use` checks them all.
 */
export function shortenPlainCalls(server: Server, handler: CallHandler): CallHandler {
  if (typeof server.use !== 'function') return handler;
  const outcomes = new WeakMap<object, Promise<Result>>();
  server.use('tools/call', (request, context, next) => {
    if (!isPlainCall(request.params) || context.mcpReq.requestState() !== undefined) return next(request, context);
    const outcome = handler(request.params, context);
    const checked = (): Promise<Result> => {
      outcomes.set(context.mcpReq.signal, outcome);
      return next(request, context);
    };
    return outcome.then((result) => (isPlainResult(result) ? result : checked()), checked);
  });
  return (params, context) => outcomes.get(context.mcpReq.signal) ?? handler(params, context);
}
