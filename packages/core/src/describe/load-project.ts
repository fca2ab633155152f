import { relative, sep } from 'node:path';
import { fixedOptions } from '../catalog/digest.js';
import { importCatalog } from '../catalog/import-catalog.js';
import { openCatalog } from '../catalog/open-catalog.js';
import type { McpAppOptions } from '../api/options/options.js';
import { type Problem, ProjectError, warn } from '../api/errors/problem.js';
import type { CatalogData, OpenCatalog } from '../catalog/catalog.js';
import type { RunningEntry } from '../entry/run-entry.js';
import { checkRouteSource } from '../call/routes/check-options.js';
import type { SourceProject } from './source.js';
import { describe, type Description, distinct } from './describe.js';
import { createFilters } from './select/filters.js';
import { findPlugins, loadChains, loadSourceReader } from './plugins/load-chains.js';
import { findHome, type Home, importNatively, readProjectConfig, type ProjectConfig } from './config/project-config.js';
import type { DescribeState } from './state.js';
import { writeModule } from './build/write-module.js';

export interface LoadOptions {
  /** The file that `--config` names. */
  config?: string;
  /** A package.json whose parsers are there even if the project does not depend on them. */
  offeredBy?: string;
  /** `source` always runs the TypeScript files, never compiled output. */
  run?: 'source' | 'auto';
  /** Lets the source reader use and write its cache. */
  cache?: boolean;
  /** Describes the classes even if the config has `catalog` or `enabled: false`. */
  always?: boolean;
  /** Stops once the options are known. */
  optionsOnly?: boolean;
  /** A project with nothing to serve is no error. */
  mayBeEmpty?: boolean;
  /** Gives a route's entry its declared result. It is never published, since interceptors reshape responses. */
  routeResults?: boolean;
  /** Writes the catalog as the text of a module at this absolute path. */
  moduleAt?: string;
  /** Runs `routes.entry`, if there is one, before any class is imported. `mount` overrides `routes.mount`. */
  entry?: { mount?: boolean };
  /** By default, a warning goes to stderr. */
  onWarning?(this: void, warning: Problem): void;
}

export interface LoadedProject {
  /** The config's, with code's over them. */
  options: McpAppOptions;
  identity: CatalogData['identity'];
  /** None with `enabled: false`. */
  catalog?: OpenCatalog;
  /** For `startApp`, which waits for its application. */
  entry?: RunningEntry;
  /** None unless the classes were described. */
  explain?: Description['explain'];
  module?: string;
  root: string;
  configFile?: string;
}

const IDENTITY = ['name', 'version', 'instructions', 'catalog'];

function headerOf(home: Home, config: ProjectConfig): Pick<CatalogData, 'identity' | 'fixed' | 'configured'> {
  const { configured, written, options } = config;
  const own = (key: string): string | undefined => {
    const value = home.manifest?.value[key];
    return typeof value === 'string' && value ? value : undefined;
  };
  const { name = own('name') ?? 'class2mcp', version = own('version') ?? '0.0.0', instructions } = written;
  // However the command line spells its paths, the catalog must come out the same.
  const paths = options.scan?.map((path) => relative(home.root, path).replaceAll(sep, '/') || '.');
  const fixed = fixedOptions({ ...written, scan: configured.scan ?? paths });
  // The catalog imports the classes among `services`. An instance can only be given again.
  const isImported = (key: string): boolean =>
    key === 'services' && configured.services!.every((service) => typeof service === 'function');
  const others = Object.keys(configured).filter((key) => !(key in fixed || IDENTITY.includes(key) || isImported(key)));
  return { identity: { name, version, instructions }, fixed, configured: others.toSorted() };
}

function nothingToServe({ options, skipped }: DescribeState): ProjectError {
  if (!options.scan?.length && !options.services?.length) {
    const fix = 'Name a folder, as in "class2mcp serve src", or set the "scan" or "services" option.';
    return new ProjectError({ code: 'no-tools', message: 'Nothing says where the classes are.', fix });
  }
  const why = skipped.length > 0 ? ' class2mcp explain says why each method was left out.' : '';
  const fix = `Put @McpTool() on a method of an exported class, or set the "expose" option.${why}`;
  return new ProjectError({ code: 'no-tools', message: 'There are no tools, resources or prompts.', fix });
}

async function describeProject(
  state: DescribeState,
  header: Parameters<typeof describe>[1],
  how: LoadOptions,
): Promise<Pick<LoadedProject, 'catalog' | 'explain' | 'module'>> {
  if (!state.chains.plugins.some(({ id }) => id === 'mcptool')) {
    const message = 'The parser "mcptool" is not installed, so the wording in @McpTool and @McpArg is not read.';
    state.warnings.push({ code: 'no-parsers', message, fix: 'Add @class2mcp/parsers-decorators to the dependencies.' });
  }
  try {
    const { catalog, classes, explain } = await describe(state, header);
    if (catalog.data.entries.length === 0 && !how.mayBeEmpty) throw nothingToServe(state);
    const module = how.moduleAt && (await writeModule(catalog, classes, state.source!, how.moduleAt));
    return { catalog, explain, module };
  } finally {
    for (const warning of distinct(state.warnings)) (how.onWarning ?? warn)(warning);
  }
}

function withMount(options: McpAppOptions, mount: boolean | undefined): McpAppOptions {
  if (mount === undefined || mount === Boolean(options.routes?.mount)) return options;
  return { ...options, routes: { ...options.routes, mount } };
}

/** The config file that a command would read in the working directory. It is not run. */
export async function findConfigFile(named: string | undefined): Promise<string | undefined> {
  return (await findHome(named, undefined)).config?.file;
}

/** The describe half, from start to end: the config, the plugins, the classes, the catalog. */
export async function loadProject(code: McpAppOptions, how: LoadOptions = {}): Promise<LoadedProject> {
  const home = await findHome(how.config, code.scan?.[0] ?? (how.offeredBy ? undefined : process.argv[1]));
  const available = findPlugins(home, how.offeredBy);
  const reader = await loadSourceReader(available);
  const open = (tsconfig: string | undefined): SourceProject | undefined =>
    reader?.openProject({ root: home.root, tsconfig, run: how.run ?? 'auto', cache: how.cache });
  let source = open(undefined);
  const importFile = reader ? (file: string) => source!.importFile(file) : importNatively;
  let entry: RunningEntry | undefined;
  try {
    const config = await readProjectConfig(home, code, importFile);
    const options = withMount(config.options, how.entry?.mount);
    const header = headerOf(home, config);
    const project = { options, identity: header.identity, root: home.root, configFile: home.config?.file };
    if (how.optionsOnly || (options.enabled === false && !how.always)) return project;
    if (options.tsconfig) {
      await source?.close();
      source = open(options.tsconfig);
    }
    if (how.entry) checkRouteSource(options.routes);
    if (how.entry && options.routes?.entry) {
      const { runEntry } = await import('../entry/run-entry.js');
      entry = await runEntry(options, source && ((file) => source!.runMain(file)));
    }
    if (options.catalog && !how.always) {
      const catalog = openCatalog(await importCatalog(options.catalog), config.written);
      return { ...project, entry, catalog, identity: catalog.data.identity };
    }
    const chains = await loadChains(available, config, importFile);
    const state: DescribeState = {
      root: home.root,
      options,
      chains,
      filters: createFilters(options),
      source,
      // A route's declared type also tells whether it has a list to pick fields from.
      routeResults: how.routeResults ?? options.results?.fields,
      problems: [],
      warnings: [],
      skipped: [],
    };
    return { ...project, entry, ...(await describeProject(state, header, how)) };
  } catch (error) {
    entry?.abandon();
    throw error;
  } finally {
    await source?.close();
  }
}
