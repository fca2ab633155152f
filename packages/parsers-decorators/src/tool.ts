import { defineParser } from '@class2mcp/core';
import { methodRecord, valueRecord } from '@class2mcp/core/internal';

/** Reads `@Tool` and `@ToolParam`. */
export default defineParser({
  parseDescription: (method) => methodRecord(method).tool,
  parseParameter: (parameter) => valueRecord(parameter)?.toolParam,
});
