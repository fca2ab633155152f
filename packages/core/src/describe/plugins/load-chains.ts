import { readManifest } from '../config/manifest.js';
import type { Chains } from './chain.js';
import { idKey } from './ids.js';
import { discoverOffers, fileOf, type Offer, offersOf } from './discovery.js';
import { orderPlugins } from './order.js';
import { applySettings, type ImportFile, loadPlugin, loadPlugins, type PluginSetting } from './plugins.js';
import type { SourceReader } from '../source.js';
import { type Home, importNatively, type Settings } from '../config/project-config.js';

/** What the project's packages offer, and then the built-in parsers of the `fallback` package.json that it lacks. */
export function findOffers({ manifest }: Home, fallback: string | undefined): Offer[] {
  const found = manifest ? discoverOffers(manifest) : [];
  // A third party that takes a built-in id must clash with it, and not replace it.
  const ours = found.filter(({ from, origin }) => from.startsWith('@class2mcp/') || origin.includes(' @class2mcp/'));
  const ids = new Set(ours.map(({ id }) => idKey(id)));
  return [...found, ...(fallback ? offersOf(readManifest(fallback)) : []).filter(({ id }) => !ids.has(idKey(id)))];
}

/** It is loaded before the config, which it may have to run. */
export async function loadSourceReader(offers: Offer[]): Promise<SourceReader | undefined> {
  const offer = offers.find(({ id }) => idKey(id) === 'jsdoc');
  const plugin = offer && (await loadPlugin(offer, await fileOf(offer), importNatively));
  return plugin && 'openProject' in plugin.parser ? (plugin.parser as SourceReader) : undefined;
}

export async function loadChains(offers: Offer[], settings: Settings, importFile: ImportFile): Promise<Chains> {
  const { plugins: entries = {}, parsers = {} } = settings.options;
  const wishes = Object.entries(entries).map(([id, entry]): PluginSetting => ({
    ...(typeof entry === 'string' ? { from: entry } : entry),
    id,
    off: entry === false,
    base: settings.baseOf('plugins', id),
    origin: 'the "plugins" option',
    location: settings.locate(['plugins', id]),
  }));
  // Only TypeScript needs the loader, whose start is the compiler's.
  const importPlugin: ImportFile = (file) => (/\.[cm]?tsx?$/i.test(file) ? importFile : importNatively)(file);
  const plugins = await loadPlugins(applySettings(offers, wishes), importPlugin);
  const off = wishes.filter((wish) => wish.off).map(({ id }) => id);
  const chain = (name: 'description' | 'parameter'): Chains['plugins'] =>
    orderPlugins(plugins, parsers[name], off, (index) => settings.locate(['parsers', name, index]));
  return { plugins, description: chain('description'), parameter: chain('parameter') };
}
