// What the pipeline is given to run, and the rules that it runs it by.
import type { CallToolResult, GetPromptResult, InputRequest, ReadResourceResult } from '@modelcontextprotocol/server';
import type { Awaitable } from '../../api/json.js';
import type { ServeOptions } from '../../api/options/options.js';
import type { Store } from '../../api/store.js';
import type { AcceptedCall, ToolOperation } from '../../call/registry.js';
import type { GuardedEntry } from '../access/visibility.js';
import type { ResolvedLimits } from '../limits/limits.js';
import type { RateLimit } from '../limits/rate.js';
import type { StateSeal } from '../questions/state.js';
import type { Exchange } from './exchange.js';
import type { FailureRules } from './failures.js';

export type McpResult = CallToolResult | ReadResourceResult | GetPromptResult;

/** By key. */
export type Questions = Record<string, InputRequest>;
/** By the key of the question. They come from the client, and have not been checked. */
export type Answers = Record<string, unknown>;

/** The rules that every call of one application goes through. */
export interface Policy extends FailureRules, Pick<ServeOptions, 'middleware' | 'visible' | 'confirmFallback'> {
  limits: ResolvedLimits;
  store: Store;
  rate: RateLimit | undefined;
  seal: StateSeal;
}

/** The round in progress, for an operation that passes on questions that are not its own: a task's, or another server's. */
export interface Relay {
  exchange: Exchange;
  meta: Exchange['meta'];
  capabilities: Exchange['capabilities'];
  /** The answers that came with this round. */
  answers: Answers;
  /** Set if the last round ended with `pause`. */
  resumed: { note: unknown; answers: Answers } | undefined;
  /**
   * Ends the round with these questions, and never settles. `note` is JSON that comes back signed. `abandoned` is
   * called if the client cannot be asked, or gives no answer.
   */
  pause(this: void, questions: Questions, note: unknown, abandoned?: () => void): Promise<never>;
}

/** A request for one tool, resource or prompt that exists. */
export interface Call {
  entry: GuardedEntry & Pick<ToolOperation, 'confirm' | 'timeoutMs'>;
  arguments: Record<string, unknown>;
  /** No rule hides it. */
  open?: boolean;
  /** It was named inside `call_tool`. */
  inner?: boolean;
  /** It only starts a task. Middleware runs later, around the method. */
  startsTask?: boolean;
  accept(): Awaitable<AcceptedCall<McpResult>>;
  /** Cuts a long result into parts, and gives the first. */
  cut?(this: void, result: CallToolResult): Awaitable<CallToolResult>;
}
