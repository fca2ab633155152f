export { UriTemplate } from '@modelcontextprotocol/server';
export { checkJsonSchema } from '../schema/json-schema.js';
export { schemaOfShape } from '../schema/publish.js';
export { CALL_TOOL } from '../serve/search/call-tool.js';
export { SEARCH_TOOLS } from '../serve/search/search-tools.js';
