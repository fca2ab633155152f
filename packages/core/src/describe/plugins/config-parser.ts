import type { MethodInfo, Parser } from '../../api/parser.js';
import type { InternalMethodInfo } from './own-records.js';

const configOf = (method: MethodInfo | undefined): InternalMethodInfo['configured'] =>
  (method as InternalMethodInfo | undefined)?.configured;

const parser: Parser = {
  parseDescription(method) {
    const { name, title, description, scopes, confirm, meta, icons, ...rest } = configOf(method)?.options ?? {};
    const { readOnlyHint, destructiveHint, idempotentHint, openWorldHint } = rest;
    const annotations = { readOnlyHint, destructiveHint, idempotentHint, openWorldHint };
    return { name, title, description, annotations, scopes, confirm, meta, icons };
  },
  parseParameter({ method, name }) {
    const args = configOf(method)?.options.args;
    const said = args && Object.hasOwn(args, name) ? args[name] : undefined;
    return typeof said === 'string' ? { description: said } : said;
  },
};

/** The `tools` option as a parser. It comes before all others, whatever the lists say. */
export const CONFIG_PLUGIN = { id: 'config', origin: 'the "tools" option', parser };

/** A list of plugins for a question about this method. */
export function withConfig<T>(plugins: T[], method: MethodInfo | undefined): (T | typeof CONFIG_PLUGIN)[] {
  return configOf(method) ? [CONFIG_PLUGIN, ...plugins] : plugins;
}
