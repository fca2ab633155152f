export { McpContext } from './call/context.js';
export { type Catalog, defineConfig, type McpAppOptions, type Middleware } from './config/options.js';
export { createMcpApp } from './create-app.js';
export {
  McpArg,
  McpComplete,
  McpIgnore,
  McpPrompt,
  McpResource,
  McpTool,
  Tool,
  ToolParam,
  ToolScan,
} from './decorators/marks.js';
export type { McpArgOptions, McpToolOptions } from './decorators/options.js';
export type { Location } from './errors/problem.js';
export { ToolError } from './errors/tool-error.js';
export type { Class, JsonSchema } from './model/json.js';
export {
  type DecoratorUse,
  defineParser,
  type Doc,
  type MethodFacts,
  type MethodInfo,
  type ParameterFacts,
  type ParameterInfo,
  type Parser,
  type Source,
} from './parsers/contract.js';
export type { McpApp } from './serve/contract.js';
