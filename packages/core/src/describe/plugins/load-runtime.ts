import { dirname } from 'node:path';
import { isProjectError, messageOf, ProjectError } from '../../api/errors/problem.js';
import type { NamedRuntime } from '../../catalog/catalog.js';
import { runtimeFault, runtimeOfModule } from '../../catalog/plugin-runtime.js';
import { fileOf } from './discovery.js';
import { thrownAt } from './thrown-at.js';

/** A plugin's runtime, and where it is, for a built catalog to import. */
export interface LoadedRuntime extends NamedRuntime {
  /** As the parser wrote it. */
  specifier: string;
  file: string;
}

/** Loads the module that the parser in `parserFile` names as its `runtime`. */
export async function loadRuntime(
  id: string,
  specifier: string,
  parserFile: string,
  importFile: (file: string) => Promise<unknown>,
): Promise<LoadedRuntime> {
  const placed = ({ problems, cause }: ProjectError, file: string): ProjectError =>
    new ProjectError({ location: { file }, ...problems[0]! }, { cause });
  const file = await fileOf({ id, from: specifier, base: dirname(parserFile), origin: '' }).catch(() => {
    throw placed(runtimeFault(id, `is missing: there is no ${specifier}`), parserFile);
  });
  try {
    return { ...runtimeOfModule(id, await importFile(file)), specifier, file };
  } catch (cause) {
    const threw = `threw "${messageOf(cause)}"${thrownAt(cause)} as it was loaded`;
    throw placed(isProjectError(cause) ? cause : runtimeFault(id, threw, cause), file);
  }
}
