// The run half, for the command and the gateway. It carries no promise.
export * from '../serve/app.js';
export * from '../serve/empty-registry.js';
export * from '../serve/listing.js';
export { createRegistry } from '../call/create-registry.js';
export * from '../start-app.js';
export * from '../entry/held-signals.js';
export { UriTemplate } from '@modelcontextprotocol/server';
export { checkJsonSchema } from '../schema/json-schema.js';
export { schemaOfShape } from '../schema/publish.js';
export { CALL_TOOL } from '../serve/search/call-tool.js';
export { SEARCH_TOOLS } from '../serve/search/search-tools.js';
export { outliveStrayErrors } from '../serve/dispatch/stray-errors.js';
export type { Relay } from '../serve/dispatch/call.js';
export { relayOf } from '../serve/dispatch/context.js';
export { missingCapability } from '../serve/questions/capabilities.js';
export { ANSWER_MS } from '../serve/questions/state.js';
export { isTracing } from '../serve/telemetry/trace.js';
export { checkServeOptions } from '../serve/check-options.js';
