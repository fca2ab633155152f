import { type Problem, ProjectError } from '../../api/errors/problem.js';
import { CONFIG_PLUGIN } from './config-parser.js';
import { idKey } from './ids.js';
import { type Plugin, unknownParser } from './plugins.js';

const OTHERS = '...';

/** The plugins of one chain. An id that is `off` is known, and left out. */
export function orderPlugins(
  plugins: Plugin[],
  ids: string[] = [OTHERS],
  off: string[] = [],
  locate: (index: number) => Problem['location'] = () => undefined,
): Plugin[] {
  const listed = new Set(ids.map(idKey));
  const chain = ids.flatMap((id, index) => {
    if (id === OTHERS || id === '…') return plugins.filter((plugin) => !listed.has(idKey(plugin.id)));
    const found = plugins.filter((plugin) => idKey(plugin.id) === idKey(id));
    if (found.length > 0 || [...off, CONFIG_PLUGIN.id].map(idKey).includes(idKey(id))) return found;
    throw new ProjectError(unknownParser(id, plugins, locate(index)));
  });
  return [...new Set(chain)];
}
