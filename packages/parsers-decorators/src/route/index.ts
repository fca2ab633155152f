import { defineParser } from '@class2mcp/core';

export default defineParser({});
