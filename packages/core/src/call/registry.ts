import type {
  CallToolResult,
  GetPromptResult,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
  Tool,
} from '@modelcontextprotocol/server';
import type { Awaitable, JsonSchema } from '../api/json.js';
import type { SendToApplication } from '../api/auth-provider.js';
import type { CallContext } from '../api/context.js';

/** `modern` is 2026-07-28 and later. */
export type Era = 'modern' | 'legacy';

/** The arguments were refused, and the method did not run. The message is for the model, and names each bad path. */
export class InvalidArguments extends Error {
  override readonly name = 'InvalidArguments';
}

/** The method ran, but its result cannot be sent. The message says so, is for the model, and quotes no value. */
export class UnsendableResult extends Error {
  override readonly name = 'UnsendableResult';
}

/** A call whose arguments have passed every check. */
export interface AcceptedCall<Result> {
  /** As JSON, after repair. */
  arguments: Record<string, unknown>;
  /** Throws what the method throws, or `UnsendableResult`. */
  run(context: CallContext, era: Era): Awaitable<Result>;
  /** Changes the result after middleware has seen it. */
  finish?(result: Result, era: Era): Awaitable<Result>;
}

interface Operation<Kind, Result> {
  kind: Kind;
  name: string;
  scopes?: readonly string[];
  /** It may report progress, log or ask, so its answer needs a stream. */
  talks: boolean;
  /** Throws `InvalidArguments`. Its plan is made on first use. */
  accept(args: Record<string, unknown>): Awaitable<AcceptedCall<Result>>;
}

interface Completing {
  /** The completions of one argument, from a method or from its type. */
  complete(argument: string, typed: string, context: CallContext): Awaitable<string[]>;
}

export interface ToolOperation extends Operation<'tool', CallToolResult> {
  confirm?: string;
  timeoutMs?: number;
  /** A long call. */
  task?: boolean | 'required';
  /** The application's own serialisation decides its result, which may differ from its type. */
  isRoute?: boolean;
  /** What its type says of its result, even where it publishes no `outputSchema`. `{}` if it could be any JSON. */
  resultSchema?(): JsonSchema | undefined;
  /** `isOwner` is true for whoever started the process. */
  accept(args: Record<string, unknown>, caller?: { isOwner: boolean }): Awaitable<AcceptedCall<CallToolResult>>;
  /** As on the wire. Made once for each era. */
  definition(era: Era): Tool;
}

export interface ResourceOperation extends Omit<Operation<'resource', ReadResourceResult>, 'accept'>, Completing {
  /** As on the wire. A template has `uriTemplate`. */
  definition(): Resource | ResourceTemplateType;
  accept(variables: Record<string, unknown>, uri: string): Awaitable<AcceptedCall<ReadResourceResult>>;
}

export interface PromptOperation extends Operation<'prompt', GetPromptResult>, Completing {
  definition(): Prompt;
}

/** All that a server offers. It knows nothing of callers, transports or limits, and the serving code nothing of classes. */
export interface Registry {
  tools: ReadonlyMap<string, ToolOperation>;
  prompts: ReadonlyMap<string, PromptOperation>;
  /** By URI or template. */
  resources: ReadonlyMap<string, ResourceOperation>;
  /** To be awaited before a list or a call, which it may change. None once there is nothing to wait for. */
  ready?(): Promise<void> | undefined;
  /** What the model may read of an error that a library of the user's calls the client's fault. */
  clientError?(this: void, error: unknown): string | undefined;
  /** Any value as JSON, without what its classes keep back. Throws if it has no JSON form. */
  plain?(this: void, value: unknown): unknown;
  /** Sends a request that no tool stands for. None without `routes`. */
  sendToApplication?: SendToApplication;
  /** The resource that a URI reads: a fixed one before any template. */
  findResource(uri: string): { resource: ResourceOperation; variables: Record<string, unknown> } | undefined;
}
