import type {
  AuthInfo,
  CreateMessageRequestParams,
  CreateMessageResult,
  CreateMessageResultWithTools,
  ElicitResult,
  ListRootsResult,
  LoggingLevel,
} from '@modelcontextprotocol/server';
import type { JsonSchema } from './json.js';

/**
 * The call in progress. A parameter of this type is injected, and hidden from the model. It is a class so that
 * decorator metadata can name it.
 *
 * @example
 * ```ts
 * async reindex(context: McpContext): Promise<void> {
 *   await context.progress(1, 2, 'Reading');
 * }
 * ```
 */
export abstract class McpContext {
  /** Aborts when the caller cancels, the time is up, or a question ends the round. */
  abstract readonly signal: AbortSignal;
  /** The caller's verified token, if any. */
  abstract readonly auth: AuthInfo | undefined;
  /** The HTTP request's headers, if there is one. */
  abstract readonly headers: Headers | undefined;
  abstract progress(done: number, total?: number, message?: string): Promise<void>;
  abstract log(level: LoggingLevel, data: unknown): Promise<void>;
  /** Asks the person. Without an answer the method starts again from the top, so ask before acting. */
  abstract elicit(message: string, schema: JsonSchema, options?: { key?: string }): Promise<ElicitResult>;
  /** Asks the person to open a page, for what the client must not see, such as a card number. */
  abstract elicitUrl(message: string, url: string, options?: { key?: string }): Promise<ElicitResult>;
  /** Asks the client's model. */
  abstract sample(
    request: CreateMessageRequestParams,
    options?: { key?: string },
  ): Promise<CreateMessageResult | CreateMessageResultWithTools>;
  /** Asks for the client's roots. */
  abstract roots(options?: { key?: string }): Promise<ListRootsResult>;
}

/** The context as the run half sees it. Each member is made when it is first read. */
export interface CallContext extends McpContext {
  /** The HTTP caller's address, after `trustProxy`. */
  readonly address: string | undefined;
}
