import type { Class } from '../json.js';
import type * as Options from './options.js';

/** What our decorators said of one parameter, or of a property. */
export interface ValueRecord {
  mcpArg?: Options.McpArgOptions;
  toolParam?: Options.ToolParamOptions;
  ignore?: true;
}

/** What our decorators said of one method or property. */
export interface MemberRecord extends ValueRecord {
  mcpTool?: Options.McpToolOptions;
  tool?: Options.ToolOptions;
  resource?: Options.McpResourceOptions;
  prompt?: Options.McpPromptOptions;
  completions?: Options.McpCompleteOptions[];
  parameters?: (ValueRecord | undefined)[];
}

/** What our decorators said in one class body. */
export interface ClassRecord {
  scan?: Options.ToolScanOptions;
  ignore?: true;
  members: Map<string, MemberRecord>;
  statics: Map<string, MemberRecord>;
}

// Standard decorators never see the class, only this object, and Node does not define its symbol yet.
const METADATA = ((Symbol as { metadata?: symbol }).metadata ??= Symbol.for('Symbol.metadata'));

// On the class or its metadata object rather than in a module, so that a second copy of this package reads it too.
const RECORD = Symbol.for('class2mcp.record');

function own<T>(holder: object, key: symbol): T | undefined {
  return Object.hasOwn(holder, key) ? (holder as Record<symbol, T>)[key] : undefined;
}

/** The record to write to. `holder` is the class, or a standard decorator's `context.metadata`. */
export function openRecord(holder: object): ClassRecord {
  if (!Object.hasOwn(holder, RECORD)) {
    Object.defineProperty(holder, RECORD, { value: { members: new Map(), statics: new Map() } });
  }
  return own(holder, RECORD)!;
}

/** The record of this class's own body. */
export function ownRecord(target: Class): ClassRecord | undefined {
  const metadata = own<object>(target, METADATA);
  return own(target, RECORD) ?? (metadata && own(metadata, RECORD));
}

/** A class and then its base classes. */
export function lineage(target: Class): Class[] {
  const classes: Class[] = [];
  for (let at: unknown = target; typeof at === 'function' && at.prototype; at = Object.getPrototypeOf(at)) {
    classes.push(at as Class);
  }
  return classes;
}

/**
 * What is said of a member, by its class and those above. An override that is marked again keeps what it does not
 * restate, so that rewording a tool cannot drop its `scopes` or its `confirm`.
 */
export function memberRecord(target: Class, name: string, isStatic = false): MemberRecord {
  const merged: Record<string, unknown> = {};
  const parameters: ValueRecord[] = [];
  for (const each of lineage(target).toReversed()) {
    const record = ownRecord(each)?.[isStatic ? 'statics' : 'members'].get(name);
    if (!record) continue;
    for (const [key, said] of Object.entries(record) as [string, unknown][]) {
      const isOptions = typeof said === 'object' && !Array.isArray(said);
      merged[key] = isOptions ? { ...(merged[key] as object), ...said } : said;
    }
    record.parameters?.forEach((said, index) => (parameters[index] = { ...parameters[index], ...said }));
  }
  return { ...merged, parameters };
}
