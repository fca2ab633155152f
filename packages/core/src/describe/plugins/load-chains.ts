import { readManifest } from '../config/manifest.js';
import type { Chains } from './chain.js';
import { idKey } from './ids.js';
import { discoverPlugins, fileOf, type FoundPlugin, pluginsOf } from './discovery.js';
import { importOutsideJest, isInJest } from './jest.js';
import { orderPlugins } from './order.js';
import { applyPluginEntries, type ImportFile, loadPlugin, loadPlugins, type PluginEntry } from './plugins.js';
import type { SourceReader } from '../source.js';
import { type Home, importNatively, type ProjectConfig } from '../config/project-config.js';

/** What the project's packages offer, and then the built-in parsers of the `fallback` package.json that it lacks. */
export function findPlugins({ manifest }: Home, fallback: string | undefined): FoundPlugin[] {
  const found = manifest ? discoverPlugins(manifest) : [];
  // A third party that takes a built-in id must clash with it, and not replace it.
  const ours = found.filter(({ from, origin }) => from.startsWith('@class2mcp/') || origin.includes(' @class2mcp/'));
  const ids = new Set(ours.map(({ id }) => idKey(id)));
  return [...found, ...(fallback ? pluginsOf(readManifest(fallback)) : []).filter(({ id }) => !ids.has(idKey(id)))];
}

/** It is loaded before the config, which it may have to run. */
export async function loadSourceReader(available: FoundPlugin[]): Promise<SourceReader | undefined> {
  const candidate = available.find(({ id }) => idKey(id) === 'jsdoc');
  const plugin =
    candidate &&
    (await loadPlugin(candidate, await fileOf(candidate), isInJest() ? importOutsideJest : importNatively));
  if (!plugin || !('openProject' in plugin.parser)) return undefined;
  const reader = plugin.parser as SourceReader;
  return isInJest()
    ? { openProject: (options) => reader.openProject({ ...options, importFile: importNatively }) }
    : reader;
}

export async function loadChains(
  available: FoundPlugin[],
  config: ProjectConfig,
  importFile: ImportFile,
): Promise<Chains> {
  const { plugins: entries = {}, parsers = {} } = config.options;
  const wishes = Object.entries(entries).map(([id, entry]): PluginEntry => ({
    ...(typeof entry === 'string' ? { from: entry } : entry),
    id,
    off: entry === false,
    base: config.baseOf('plugins', id),
    origin: 'the "plugins" option',
    location: config.locate(['plugins', id]),
  }));
  // Only TypeScript needs the loader, whose start is the compiler's.
  const importPlugin: ImportFile = (file) => (/\.[cm]?tsx?$/i.test(file) ? importFile : importNatively)(file);
  const plugins = await loadPlugins(applyPluginEntries(available, wishes), importPlugin);
  const off = wishes.filter((wish) => wish.off).map(({ id }) => id);
  const chain = (name: 'description' | 'parameter'): Chains['plugins'] =>
    orderPlugins(plugins, parsers[name], off, (index) => config.locate(['parsers', name, index]));
  return { plugins, description: chain('description'), parameter: chain('parameter') };
}
