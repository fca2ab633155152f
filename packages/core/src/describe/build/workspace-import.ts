import { dirname } from 'node:path';
import { nearestManifest } from '../config/manifest.js';
import { type Class, isRecord } from '../../api/json.js';
import { resolveSpecifier } from '../plugins/discovery.js';
import type { SourceClass, SourceProject } from '../source.js';

/**
 * The name of the workspace package by which `file` can import a class of it. A path into that package's sources would
 * not compile, or would make a second copy of the class.
 */
export async function workspaceImport(
  declared: SourceClass,
  file: string,
  source: SourceProject,
): Promise<string | undefined> {
  const { dependencies, devDependencies } = nearestManifest(dirname(file))?.value ?? {};
  const name = declared.specifier ? undefined : nearestManifest(dirname(declared.file))?.value.name;
  const isListed =
    typeof name === 'string' && [dependencies, devDependencies].some((list) => isRecord(list) && name in list);
  const entry = isListed && (await resolveSpecifier(name, file));
  const exported = entry && (await source.importFile(entry))[declared.exportName!];
  if (typeof exported !== 'function') return undefined;
  const [found] = await source.identify([exported as Class]);
  return found?.file === declared.file && found.name === declared.name ? (name as string) : undefined;
}
