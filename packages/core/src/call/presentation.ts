import type { Icon } from '@modelcontextprotocol/server';
import type { McpPromptOptions } from '../api/decorators/options.js';

/** The `icons` and `_meta` of a tool, resource or prompt, as on the wire. */
export function presentationOf({ icons, meta }: McpPromptOptions = {}): {
  icons?: Icon[];
  _meta?: Record<string, unknown>;
} {
  return { ...(icons && { icons }), ...(meta && { _meta: meta }) };
}
