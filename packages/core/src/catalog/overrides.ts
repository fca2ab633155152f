import type { JsonToolOptions } from '../api/decorators/options.js';
import type { MemberRecord } from '../api/decorators/records.js';

/** The options that a call reads. Wording and hints are in the entry itself. */
export type Overrides = Pick<
  JsonToolOptions,
  'scopes' | 'confirm' | 'meta' | 'icons' | 'timeoutMs' | 'mimeType' | 'task' | 'partial' | 'input' | 'output'
>;

const MARKS = { tool: 'mcpTool', resource: 'resource', prompt: 'prompt' } as const;

/** A method's record as if its decorator had said `overrides` too. Scopes add up, so none can be taken away. */
export function withOverrides(record: MemberRecord, kind: keyof typeof MARKS, overrides?: Overrides): MemberRecord {
  if (!overrides) return record;
  const own = record[MARKS[kind]];
  const scopes = [...new Set([...(own?.scopes ?? []), ...(overrides.scopes ?? [])])];
  return { ...record, [MARKS[kind]]: { ...own, ...overrides, ...(scopes.length > 0 && { scopes }) } };
}
