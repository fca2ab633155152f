import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { foldersUp, nearestManifest } from '../config/manifest.js';
import { isRecord } from '../../api/json.js';
import type { SourceClass } from '../source.js';
import { possibleDecorators, sourceLineage } from './marks.js';

const DECLARATIONS = /\.d\.[cm]?ts$/;

/** A package that offers parsers is not one: their `marks` say which of its decorators matter. */
function buildsOnUs(folder: string): boolean {
  const { class2mcp, dependencies, peerDependencies } = nearestManifest(folder)?.value ?? {};
  if (isRecord(class2mcp) && class2mcp.plugins) return false;
  return [dependencies, peerDependencies].some((list) => isRecord(list) && '@class2mcp/core' in list);
}

/**
 * A compiled package's declarations show no decorator. So a class may have our marks though its source shows none: from
 * a base class, or through a decorator, of a package that builds on this one. Only running it tells.
 */
export function createBorrowedMarkTest(): (declared: SourceClass) => boolean {
  const known = new Map<string, boolean>();
  const once = (key: string, test: () => boolean): boolean => known.get(key) ?? known.set(key, test()).get(key)!;
  const isWrapper = (name: string, start: string): boolean =>
    once(`${name} ${start}`, () => {
      const folder = foldersUp(start)
        .map((each) => join(each, 'node_modules', name))
        .find((each) => existsSync(join(each, 'package.json')));
      return !!folder && buildsOnUs(folder);
    });
  return (declared) =>
    sourceLineage(declared).some((each) => {
      const folder = dirname(each.file);
      if (DECLARATIONS.test(each.file)) return once(folder, () => buildsOnUs(folder));
      return [each, ...each.methods()].flatMap(possibleDecorators).some(({ from }) => from && isWrapper(from, folder));
    });
}
