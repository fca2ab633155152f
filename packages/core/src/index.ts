export { McpContext } from './api/context.js';
export { type Catalog, defineConfig, type McpAppOptions, type Middleware } from './api/options/options.js';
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
} from './api/decorators/marks.js';
export type { McpArgOptions, McpToolOptions, StandardSchema } from './api/decorators/options.js';
export type { Location } from './api/errors/problem.js';
export { ToolError } from './api/errors/tool-error.js';
export type { Class, JsonSchema } from './api/json.js';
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
} from './api/parser.js';
export type { Address, ControllerInfo, Route, RouteInput } from './api/controllers.js';
export { defineRuntime, type Host, type Runtime } from './api/runtime.js';
export type { McpApp } from './serve/contract.js';
