import { ProjectError } from '../../api/errors/problem.js';
import { CATALOG_FORMAT, type CatalogData, type OpenCatalog } from '../../catalog/catalog.js';
import { libraryModules } from '../../catalog/libraries.js';
import { requiredFile } from '../libraries.js';
import type { LoadedRuntime } from '../plugins/load-runtime.js';
import type { SourceProject } from '../source.js';
import type { ClassTable, Reached } from '../types/classes.js';
import { runtimeImport } from './runtime-import.js';
import { workspaceImport } from './workspace-import.js';

/** The first line of the module, by which `build` knows a file that it may replace. */
export const MODULE_HEADER = '// Written by class2mcp build. Do not edit: build it again.';

/** One entry or type a line, so that a change to one tool is a change to one line. */
function dataText(data: CatalogData): string {
  const members = Object.entries(data).map(([key, value]: [string, unknown]) => {
    const lines = Array.isArray(value) && value.length > 0 && value.map((item) => JSON.stringify(item));
    return `"${key}":${lines ? `[\n${lines.join(',\n')}\n]` : JSON.stringify(value)}`;
  });
  return `{\n${members.join(',\n')}\n}`.replaceAll(/[\\`]|\$(?=\{)/g, String.raw`\$&`);
}

async function importOf({ declared }: Reached, name: string, source: SourceProject, file: string): Promise<string> {
  const { exportName, location } = declared;
  if (!exportName) {
    const message = 'A catalog imports its classes, and this one is not exported.';
    throw new ProjectError({ code: 'not-exported', location, subject: declared.name, message, fix: 'Export it.' });
  }
  const binding = exportName === 'default' ? name : `{ ${exportName} as ${name} }`;
  const specifier = (await workspaceImport(declared, file, source)) ?? source.importSpecifier(declared, file);
  return `import ${binding} from ${JSON.stringify(specifier)};`;
}

/** The text of the module at `file` whose default export is the catalog. */
export async function writeModule(
  catalog: OpenCatalog,
  table: ClassTable,
  source: SourceProject,
  file: string,
): Promise<string> {
  const reached = table.listed;
  const places = new Map(reached.map((each, index) => [each, index]));
  const classes = reached.map(({ via }, index) =>
    via ? JSON.stringify([places.get(via.from), via.step]) : `c${index}`,
  );
  const used = new Set<string>(catalog.data.classes.flatMap(({ uses = [] }) => uses));
  // One that only another package has loaded may be out of this file's reach, and then no class of the user's needs it.
  const libraries = libraryModules().flatMap(([key, specifiers]) => {
    const specifier = key in catalog.libraries && specifiers.find((each) => used.has(each) || requiredFile(each, file));
    return specifier ? [[key, specifier]] : [];
  });
  const runtimes = (catalog.runtimes ?? []) as LoadedRuntime[];
  const imports: string[] = [];
  for (const each of table.inRunOrder().filter(({ via }) => !via)) {
    imports.push(await importOf(each, `c${places.get(each)}`, source, file));
  }
  for (const [index, runtime] of runtimes.entries()) {
    imports.push(`import * as r${index} from ${JSON.stringify(await runtimeImport(runtime, file, source))};`);
  }
  return [
    MODULE_HEADER,
    '/* eslint-disable */',
    '// @ts-nocheck',
    'import "@class2mcp/core";',
    'import type { Catalog } from "@class2mcp/core";',
    ...libraries.map(([key, specifier]) => `import * as ${key} from "${specifier}";`),
    ...imports,
    '',
    '// prettier-ignore',
    'const catalog: Catalog = {',
    `  format: ${CATALOG_FORMAT},`,
    `  classes: [${classes.join(', ')}],`,
    `  libraries: { ${libraries.map(([key]) => key).join(', ')} },`,
    `  runtimes: {${runtimes.map(({ id }, index) => ` ${JSON.stringify(id)}: r${index} `).join(',')}},`,
    `  data: \`${dataText(catalog.data)}\`,`,
    '};',
    '',
    'export default catalog;',
    '',
  ].join('\n');
}
