import type { CallContext, McpContext } from '../../api/context.js';
import type { McpArgOptions } from '../../api/decorators/options.js';
import type { MemberRecord } from '../../api/decorators/records.js';
import { ToolError } from '../../api/errors/tool-error.js';
import type { Awaitable } from '../../api/json.js';
import type { Entry } from '../../catalog/catalog.js';

/** The `supply` of a parameter, from `@McpArg` or from the tool's `args`. */
export function supplierOf({ mcpTool, parameters }: MemberRecord, name: string, index = -1): McpArgOptions['supply'] {
  const listed = mcpTool?.args && Object.hasOwn(mcpTool.args, name) ? mcpTool.args[name] : undefined;
  return parameters?.[index]?.mcpArg?.supply ?? (typeof listed === 'object' ? listed.supply : undefined);
}

async function fill(entry: Entry, record: MemberRecord, values: unknown[], context: CallContext): Promise<unknown[]> {
  const filled = [...values];
  for (const [index, parameter] of entry.parameters.entries()) {
    if (parameter.from !== 'caller') continue;
    const supply = supplierOf(record, parameter.name, index);
    if (!supply)
      throw new Error(`"${parameter.name}" of ${entry.label} has lost its supply. Run class2mcp build again.`);
    filled[index] = await supply(context as McpContext);
    if (filled[index] === undefined && !parameter.optional) {
      throw new ToolError(
        `The call was refused: "${parameter.name}" comes from who is calling, and this caller has none. No argument can give it.`,
      );
    }
  }
  // A value that comes after the call's time is up runs nothing.
  context.signal.throwIfAborted();
  return filled;
}

/** A call's values, with those that come from the caller. */
export function withSupplied(
  entry: Entry,
  recordOf: (entry: Entry) => MemberRecord,
  values: unknown[],
  context: CallContext,
): Awaitable<unknown[]> {
  return entry.parameters.some(({ from }) => from === 'caller')
    ? fill(entry, recordOf(entry), values, context)
    : values;
}
