import 'reflect-metadata';
import type { Catalog, McpAppOptions } from '../api/options/options.js';
import { type Problem, ProjectError } from '../api/errors/problem.js';
import { CATALOG_FORMAT, type CatalogData, type OpenCatalog } from './catalog.js';
import type { Class } from '../api/json.js';
import type { Libraries } from './libraries.js';
import { follow, type Step } from './class-path.js';
import { classDigest, fixedOptions } from './digest.js';
import { runtimeOfModule } from './plugin-runtime.js';

/** What the module that `class2mcp build` writes exports. */
export interface BuiltCatalog extends Catalog {
  /** In step with `data.classes`. A class that is not exported is the way to it from an earlier one. */
  classes: (Class | [from: number, step: Step])[];
  libraries: Libraries;
  /** The module of each plugin's runtime, by the plugin's id. Format 1 has none. */
  runtimes?: Record<string, unknown>;
  /** `CatalogData`, as JSON: parsing it is quicker than running it as code. */
  data: string;
}

const REBUILD = 'Run class2mcp build again.';

function stale(subject: string): Problem {
  return {
    code: 'stale-catalog',
    subject,
    message: 'The class has changed since the catalog was built.',
    fix: REBUILD,
  };
}

/** The digest of each class, for the entries that it serves. */
export function digests({ data, classes }: Pick<OpenCatalog, 'data' | 'classes'>): string[] {
  const served = classes.map((): CatalogData['entries'] => []);
  for (const entry of data.entries) served[entry.class]!.push(entry);
  return classes.map((target, index) => classDigest(target, served[index]!));
}

function changedOptions(data: CatalogData, options: McpAppOptions): Problem[] {
  const isGiven = (key: string): boolean => options[key as keyof McpAppOptions] !== undefined;
  const changed = Object.entries(fixedOptions(options)).filter(([key, now]) => isGiven(key) && now !== data.fixed[key]);
  return [
    ...changed.map(([key]) => ({
      code: 'fixed-option',
      message: `The option "${key}" differs from the one that the catalog was built with.`,
      fix: 'Leave it out here; or put it in the config, and run class2mcp build again.',
    })),
    ...data.configured
      .filter((key) => !isGiven(key))
      .map((key) => ({
        code: 'missing-option',
        message: `The config set "${key}" when the catalog was built, and a server with a catalog reads no config.`,
        fix: 'Pass it in code: createMcpApp({ ...config, catalog }).',
      })),
  ];
}

function parse(catalog: Catalog): CatalogData {
  if (catalog.format > CATALOG_FORMAT) {
    throw new ProjectError({
      code: 'catalog-format',
      message: `The catalog has format ${catalog.format}, which is newer than this release reads (${CATALOG_FORMAT}).`,
      fix: 'Upgrade @class2mcp/core, or build the catalog with the release that serves it.',
    });
  }
  try {
    // Format 2 only adds to format 1.
    if (catalog.format >= 1) return JSON.parse((catalog as BuiltCatalog).data);
  } catch {
    // Said below.
  }
  throw new ProjectError({
    code: 'catalog-format',
    message: 'The "catalog" option is not a catalog, or its module has been edited.',
    fix: 'Pass the default export of the module that class2mcp build writes.',
  });
}

/** Opens a built catalog, if it still matches its classes and these options. */
export function openCatalog(catalog: Catalog, options: McpAppOptions): OpenCatalog {
  const data = parse(catalog);
  const { classes: references, libraries, runtimes: modules = {}, format } = catalog as BuiltCatalog;
  const classes: Class[] = [];
  for (const [index, reference] of references.entries()) {
    const found = Array.isArray(reference) ? follow(classes[reference[0]]!, reference[1], libraries) : reference;
    if (typeof found !== 'function') {
      const message = 'The catalog no longer finds the class.';
      const fix = `${REBUILD} A class that is not exported needs a compiler that emits decorator metadata.`;
      throw new ProjectError({ ...stale(data.classes[index]!.name), message, fix });
    }
    classes.push(found);
  }
  const now = digests({ data, classes });
  const changed = data.classes.filter(({ digest }, index) => digest !== now[index]);
  const problems = [...changed.map(({ name }) => stale(name)), ...changedOptions(data, options)];
  if (problems.length > 0) throw new ProjectError(problems);
  const runtimes = Object.entries(modules).map(([id, module]) => runtimeOfModule(id, module));
  return { data, classes, libraries, runtimes, format };
}
