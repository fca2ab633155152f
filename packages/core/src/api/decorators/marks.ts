// Before any decorated class is defined, or the compiler's `design:*` metadata is dropped.
import 'reflect-metadata';
import type * as Options from './options.js';
import { recording } from './recording.js';
import type { ValueRecord } from './records.js';

/** Not exported, so that a user's own declarations can spell it out. */
type Decorator = (target: object | undefined, context?: unknown, detail?: unknown) => void;

/**
 * Serves a method as a tool.
 *
 * @example
 * ```ts
 * class OrderService {
 *   @McpTool({ readOnlyHint: true })
 *   list(customerId: string, limit = 20): Promise<Order[]> { … }
 * }
 * ```
 */
export function McpTool(options: Options.McpToolOptions = {}): Decorator {
  return recording('McpTool', arguments, { member: (record) => (record.mcpTool = options) });
}

/**
 * Describes a parameter, or a property of a DTO.
 *
 * @example
 * ```ts
 * find(@McpArg({ description: 'The order number.', schema: { pattern: '^o\\d+$' } }) id: string) { … }
 * ```
 */
export function McpArg(options: Options.McpArgOptions | string = {}): Decorator {
  const write = (record: ValueRecord): unknown =>
    (record.mcpArg = typeof options === 'string' ? { description: options } : options);
  return recording('McpArg', arguments, { member: write, parameter: write });
}

/**
 * Serves a method as a tool: the short, protocol-neutral form of `McpTool`.
 *
 * @example
 * ```ts
 * @Tool({ description: 'Adds two numbers.' }) add(a: number, b: number): number { … }
 * ```
 */
export function Tool(options: Options.ToolOptions = {}): Decorator {
  return recording('Tool', arguments, { member: (record) => (record.tool = options) });
}

/**
 * Describes a parameter, or a property of a DTO: the short form of `McpArg`.
 *
 * @example
 * ```ts
 * greet(@ToolParam({ description: 'Whom to greet.' }) name: string) { … }
 * ```
 */
export function ToolParam(options: Options.ToolParamOptions = {}): Decorator {
  const write = (record: ValueRecord): unknown => (record.toolParam = options);
  return recording('ToolParam', arguments, { member: write, parameter: write });
}

/**
 * Serves every public instance method of a class, inherited ones too.
 *
 * @example
 * ```ts
 * @ToolScan({ prefix: 'books', exclude: ['purge*'] }) class LibraryService { … }
 * ```
 */
export function ToolScan(options: Options.ToolScanOptions = {}): Decorator {
  return recording('ToolScan', arguments, { class: (record) => (record.scan = options) });
}

/**
 * On a class or method: never exposed. On a property: never taken and never sent.
 *
 * @example
 * ```ts
 * class User { @McpIgnore() passwordHash!: string }
 * ```
 */
export function McpIgnore(): Decorator {
  const write = (record: { ignore?: true }): unknown => (record.ignore = true);
  return recording('McpIgnore', arguments, { class: write, member: write, constructorParameter: write });
}

/**
 * Serves a method as a resource.
 *
 * @example
 * ```ts
 * @McpResource({ uri: 'shop://orders/{id}' }) order(id: number): Promise<Order> { … }
 * ```
 */
export function McpResource(options: Options.McpResourceOptions): Decorator {
  return recording('McpResource', arguments, { member: (record) => (record.resource = options ?? {}) });
}

/**
 * Serves a method as a prompt.
 *
 * @example
 * ```ts
 * @McpPrompt() reply(topic: string): string { return `Draft a reply about ${topic}.`; }
 * ```
 */
export function McpPrompt(options: Options.McpPromptOptions = {}): Decorator {
  return recording('McpPrompt', arguments, { member: (record) => (record.prompt = options) });
}

/**
 * Completes an argument of a prompt, or a variable of a resource's URI.
 *
 * @example
 * ```ts
 * @McpComplete({ prompt: 'reply', argument: 'topic' }) topics(typed: string): string[] { … }
 * ```
 */
export function McpComplete(options: Options.McpCompleteOptions): Decorator {
  return recording('McpComplete', arguments, { member: (record) => (record.completions ??= []).push({ ...options }) });
}
