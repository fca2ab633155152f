// What is done to a tool's arguments before they are checked.
import type { Awaitable } from '../../api/json.js';
import type { ToolEntry } from '../../catalog/catalog.js';
import { isFileShape } from '../../catalog/file-argument.js';
import type { TypeTable } from '../../catalog/shape.js';
import { reachable } from '../../schema/type-graph.js';
import type { RegistryOptions } from '../environment.js';
import { planWholeNumbers } from '../routes/whole-numbers.js';
import { rootShape } from './binder.js';

type Arguments = Record<string, unknown>;

const DEFAULT_MAX_BYTES = 4 * 1024 * 1024;

/** `isOwner` is true for whoever started the process, who alone may name its files. */
export function planPreparation(
  entry: ToolEntry,
  types: TypeTable,
  { files, limits }: RegistryOptions,
): (args: Arguments, isOwner: boolean) => Awaitable<Arguments> {
  const withText = (entry.route && planWholeNumbers(entry, types)) ?? ((args: Arguments) => args);
  const root = files && rootShape(entry, types);
  if (!root || ![...reachable([root], types)].some((id) => isFileShape(types[id]!))) return withText;
  return async (args, isOwner) => {
    const { withFilesRead } = await import('./file-paths.js');
    const access = {
      folder: isOwner ? files.folder : undefined,
      maxBytes: limits?.maxMessageBytes ?? DEFAULT_MAX_BYTES,
    };
    return (await withFilesRead(withText(args), root, types, access)) as Arguments;
  };
}
