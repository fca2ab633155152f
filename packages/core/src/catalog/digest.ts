import { createHash } from 'node:crypto';
import type { McpArgOptions, McpToolOptions } from '../api/decorators/options.js';
import { lineage, type MemberRecord, ownRecord, type ValueRecord } from '../api/decorators/records.js';
import type { DescribeOptions } from '../api/options/options.js';
import { type Class, isRecord } from '../api/json.js';

// Built catalogs store these digests, so what goes into them is part of the catalog's format.

function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);
}

function argMarks({ name, required, schema }: McpArgOptions): unknown {
  return [name, required, schema];
}

function valueMarks({ mcpArg, toolParam }: ValueRecord = {}): unknown {
  return [mcpArg && argMarks(mcpArg), toolParam && [toolParam.required]];
}

function toolMarks({ name, input, output, convert, args = {}, ...hints }: McpToolOptions): unknown {
  return [
    [name, !!input, !!output, !!convert],
    [hints.readOnlyHint, hints.destructiveHint, hints.idempotentHint, hints.openWorldHint],
    Object.entries(args).flatMap(([key, said]) => (typeof said === 'object' ? [key, argMarks(said)] : [])),
  ];
}

function memberMarks(record: MemberRecord): unknown {
  const { mcpTool, tool, resource, prompt, completions, ignore, parameters = [] } = record;
  return [
    mcpTool && toolMarks(mcpTool),
    tool && [tool.name],
    resource && [resource.name, resource.uri],
    prompt && [prompt.name],
    completions?.map((completion) => completion.argument),
    ignore,
    valueMarks(record),
    Array.from(parameters, (parameter) => valueMarks(parameter)),
  ];
}

/**
 * What a running class shows of its marks and of its served `methods`. It leaves out what a compiler or a minifier
 * changes, and wording, which may come from the environment.
 */
export function classDigest(target: Class, methods: { method: string; static?: true }[]): string {
  const marks = lineage(target).flatMap((each) => {
    const record = ownRecord(each);
    if (!record) return [];
    const members = [record.members, record.statics].map((named) =>
      [...named.keys()].toSorted().map((name) => [name, memberMarks(named.get(name)!)]),
    );
    const { scan, ignore } = record;
    return [[scan && [scan.prefix, scan.include, scan.exclude], ignore, members]];
  });
  const arities = methods.map(({ method, static: isStatic }) => {
    const holders = lineage(target).map((each): object => (isStatic ? each : each.prototype));
    const found: unknown = holders
      .map((holder) => Object.getOwnPropertyDescriptor(holder, method))
      .find(Boolean)?.value;
    return typeof found === 'function' ? found.length : null;
  });
  return digest([marks, arities]);
}

const SHAPING = [
  'expose',
  'include',
  'exclude',
  'naming',
  'parsers',
  'plugins',
  'scan',
  'tsconfig',
  'tools',
  'ignoreDecorators',
  'headerArguments',
] as const;
const DEFAULTS: DescribeOptions = {
  expose: 'marked',
  exclude: [],
  naming: 'class_method',
  parsers: {},
  plugins: {},
  tools: {},
  ignoreDecorators: [],
  headerArguments: [],
};

/** Keys in order, and an absolute path by its last part, since the build and the server are in different folders. */
function portable(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(/^([A-Za-z]:)?[\\/](.*[\\/])?/, '/');
  if (Array.isArray(value)) return value.map(portable);
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) {
    return typeof value === 'object' || typeof value === 'bigint' ? null : value;
  }
  return Object.keys(value)
    .toSorted()
    .flatMap((key) => (value[key] === undefined ? [] : [[key, portable(value[key])]]));
}

/** A digest for each option that shapes the tools. A plugin's options may hold a secret, so no value is stored. */
export function fixedOptions(options: DescribeOptions): Record<string, string> {
  return Object.fromEntries(SHAPING.map((key) => [key, digest(portable(options[key] ?? DEFAULTS[key]) ?? null)]));
}
