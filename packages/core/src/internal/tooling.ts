export { UriTemplate } from '@modelcontextprotocol/server';
export { checkJsonSchema } from '../schema/json-schema.js';
export { schemaOfShape } from '../schema/publish.js';
export { CALL_TOOL } from '../search/call-tool.js';
export { SEARCH_TOOLS } from '../search/search-tools.js';
