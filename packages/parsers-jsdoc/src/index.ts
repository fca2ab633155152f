import type { Parser } from '@class2mcp/core';
import type { SourceReader } from '@class2mcp/core/internal';
import { parseDescription } from './parser/description.js';
import { parseParameter } from './parser/parameter.js';
import { openProject } from './project/open-project.js';

/** Reads JSDoc text and tags. It is also the source reader, which loads the compiler on first use. */
const jsdoc: Parser & SourceReader = { parseDescription, parseParameter, openProject };

export default jsdoc;
