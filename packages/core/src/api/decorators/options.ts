import type { CallToolResult, Icon } from '@modelcontextprotocol/server';
import type { McpContext } from '../context.js';
import type { Awaitable, JsonSchema } from '../json.js';

/** A schema of any library that implements Standard Schema, such as zod or valibot. */
export interface StandardSchema {
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => unknown;
  };
}

/** What `@McpArg` says of a parameter or property. */
export interface McpArgOptions {
  /** Its name on the wire. An object parameter that is named stays nested. */
  name?: string;
  description?: string;
  required?: boolean;
  /** More JSON Schema keywords, published and enforced. */
  schema?: JsonSchema;
  /** Fills the parameter from the caller, never from the model. `undefined` for a required one refuses the call. */
  supply?(this: void, context: McpContext): unknown;
}

interface Wording {
  name?: string;
  title?: string;
  description?: string;
  /** The OAuth scopes that an HTTP caller must have, all of them. */
  scopes?: string[];
  /** Sent as its `_meta`. */
  meta?: Record<string, unknown>;
  icons?: Icon[];
}

/** What `@McpTool` says of a method. */
export interface McpToolOptions extends Wording {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
  /** `@McpArg` for each parameter, by its name, without parameter decorators. */
  args?: Record<string, McpArgOptions | string>;
  /** Replaces the parameters' types. The method receives the parsed value as its one argument. */
  input?: StandardSchema | JsonSchema;
  /** Replaces the return type. */
  output?: StandardSchema | JsonSchema;
  /** The media type of returned bytes. */
  mimeType?: string;
  /** Makes the MCP result from what the method returned. */
  // oxlint-disable-next-line typescript/no-explicit-any -- the decorator cannot know the method's type
  convert?(this: void, value: any): Awaitable<CallToolResult>;
  /** A question that the person must approve first. `{name}` stands for that argument. */
  confirm?: string;
  timeoutMs?: number;
  /** A long call. `required` refuses a client that does not know the tasks extension. */
  task?: boolean | 'required';
  /** On a route: every property of the body is optional. */
  partial?: boolean;
}

/** The options of `@McpTool` that are JSON. */
export interface JsonToolOptions extends Omit<McpToolOptions, 'args' | 'input' | 'output' | 'convert'> {
  /** By a parameter's name, or by a path such as `user.email`. */
  args?: Record<string, Omit<McpArgOptions, 'supply'> | string>;
  input?: JsonSchema;
  output?: JsonSchema;
}

/** What the `tools` option says of a method. */
export interface ToolConfig extends JsonToolOptions {
  /** `true` makes a public method a tool; `false` keeps it out. */
  exposed?: boolean;
  /** The codes of the findings of `class2mcp check` that do not apply to it. */
  ignoreFindings?: string[];
}

/** What `@McpResource` says of a method. */
export interface McpResourceOptions extends Wording {
  /** Each `{variable}` binds to the parameter of that name. */
  uri: string;
  mimeType?: string;
}

/** What `@McpPrompt` says of a method. */
export type McpPromptOptions = Wording;

/** The argument that `@McpComplete` completes: a prompt's, or a variable of a resource's URI. */
export type McpCompleteOptions = { prompt: string; argument: string } | { uri: string; argument: string };

export interface ToolOptions {
  name?: string;
  description?: string;
}

export interface ToolParamOptions {
  description?: string;
  required?: boolean;
}

export interface ToolScanOptions {
  /** Replaces the class's part of each name. */
  prefix?: string;
  /** Globs on the method name. */
  include?: string[];
  exclude?: string[];
}
