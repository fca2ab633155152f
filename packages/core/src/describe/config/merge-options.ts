import type { McpAppOptions } from '../../api/options/options.js';

const GROUPS = ['parsers', 'plugins', 'routes', 'limits', 'tools', 'results', 'tasks'] as const;

const NO_APPLICATION = { app: undefined, url: undefined, entry: undefined, port: undefined, mount: undefined };

/** Code overrides the config: option by option, and key by key inside a group of options. */
export function mergeOptions(config: McpAppOptions, code: McpAppOptions): McpAppOptions {
  const merged: Record<string, unknown> = { ...config, ...code };
  for (const group of GROUPS) {
    if (!config[group] || !code[group]) continue;
    const given = Object.fromEntries(Object.entries(code[group]).filter(([, value]) => value !== undefined));
    const replaced = group === 'routes' && (given.app || given.url || given.entry) ? NO_APPLICATION : {};
    merged[group] = { ...config[group], ...replaced, ...given };
  }
  return merged;
}
