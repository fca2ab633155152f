import type { JsonToolOptions, McpToolOptions } from '../api/decorators/options.js';
import type { MemberRecord } from '../api/decorators/records.js';

/** The options that a call reads. Wording and hints are in the entry itself. */
export type Overrides = Pick<
  JsonToolOptions,
  'scopes' | 'confirm' | 'meta' | 'icons' | 'timeoutMs' | 'mimeType' | 'task' | 'partial' | 'input' | 'output'
> & {
  /** The parsers' question, for a tool that has none of its own. */
  fallbackConfirm?: string;
  /** It has guards that only its application can run, so it is never called directly. */
  hosted?: true;
};

const MARKS = { tool: 'mcpTool', resource: 'resource', prompt: 'prompt' } as const;

/** A method's record as if its decorator had said `overrides` too. Scopes add up, so none can be taken away. */
export function withOverrides(record: MemberRecord, kind: keyof typeof MARKS, overrides?: Overrides): MemberRecord {
  if (!overrides) return record;
  const { fallbackConfirm: confirm, hosted: _hosted, ...options } = overrides;
  const own = record[MARKS[kind]];
  const scopes = [...new Set([...(own?.scopes ?? []), ...(options.scopes ?? [])])];
  const merged = { ...own, ...options, ...(scopes.length > 0 && { scopes }) } as McpToolOptions;
  if (own?.meta && options.meta) merged.meta = { ...own.meta, ...options.meta };
  return { ...record, [MARKS[kind]]: { ...merged, confirm: merged.confirm ?? confirm } };
}
