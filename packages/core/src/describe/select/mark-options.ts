import * as z from 'zod';
import { optionProblems } from '../../api/options/check.js';
import { toolShape, wordingShape } from '../../api/options/schema.js';
import { lineage, type MemberRecord, ownRecord } from '../../api/decorators/records.js';
import type { Problem } from '../../api/errors/problem.js';
import type { Class } from '../../api/json.js';

const text = z.string();
const flag = z.boolean();
const words = z.array(text.min(1));
const schema = z.custom((value) => Object(value) === value, 'expected a schema');
const code = z.custom((value) => typeof value === 'function', 'expected a function');
const options = (shape: z.ZodRawShape): z.ZodObject => z.strictObject(shape).partial();

const ARG = options({ name: text, description: text, required: flag, schema, supply: code });
const SCAN = options({ prefix: text, include: words, exclude: words });

/** By the key of a record: the decorator that writes it, and what that takes. */
const MARKS: Record<string, [string, z.ZodObject]> = {
  mcpArg: ['McpArg', ARG],
  toolParam: ['ToolParam', options({ description: text, required: flag })],
  tool: ['Tool', options({ name: text, description: text })],
  resource: ['McpResource', options({ ...wordingShape, uri: text, mimeType: text })],
  prompt: ['McpPrompt', options(wordingShape)],
  completions: ['McpComplete', options({ prompt: text, uri: text, argument: text })],
  mcpTool: [
    'McpTool',
    options({ ...toolShape, args: z.record(text, z.unknown()), input: schema, output: schema, convert: code }),
  ],
};

function problemsIn(decorator: string, expected: z.ZodObject, given: unknown): Problem[] {
  return optionProblems(expected, given).map((problem) => ({
    ...problem,
    message: `@${decorator}: ${problem.message}`,
  }));
}

/** What is wrong with the options of one member's or parameter's marks. A misspelt `scopes` would leave a tool open. */
function markProblems(record: MemberRecord = {}): Problem[] {
  const { parameters = [], mcpTool } = record;
  const listed = Object.values(mcpTool?.args ?? {}).filter((each) => typeof each !== 'string');
  return [
    ...Object.entries(record).flatMap(([key, said]) =>
      key in MARKS ? [said].flat().flatMap((each) => problemsIn(...MARKS[key]!, each)) : [],
    ),
    ...listed.flatMap((each) => problemsIn('McpTool({ args })', ARG, each)),
    ...parameters.flatMap((each) => markProblems(each)),
  ];
}

/** The same for a member of a class, as that class and each one above it has marked it. */
export function memberMarkProblems(owner: Class, name: string, isStatic = false): Problem[] {
  return lineage(owner).flatMap((each) => markProblems(ownRecord(each)?.[isStatic ? 'statics' : 'members'].get(name)));
}

/** The same for `@ToolScan`. */
export function scanProblems(owner: Class): Problem[] {
  return lineage(owner)
    .map((each) => ownRecord(each)?.scan)
    .flatMap((scan) => (scan === undefined ? [] : problemsIn('ToolScan', SCAN, scan)));
}
