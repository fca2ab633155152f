import { digests } from '../catalog/open-catalog.js';
import { formatProblem, isProjectError, type Problem, ProjectError } from '../api/errors/problem.js';
import type { CatalogData, OpenCatalog } from '../catalog/catalog.js';
import { findCandidates } from './select/candidates.js';
import { ClassTable } from './types/classes.js';
import { crossCheck } from './entries/cross-checks.js';
import { type Described, describeEntry } from './entries/entries.js';
import { explainEntry, type Explanation } from './entries/explanation.js';
import { defaultName } from './entries/naming.js';
import { CONFIG_PLUGIN } from './plugins/config-parser.js';
import { createRouteDescriber } from './routes/index.js';
import { reject, type Selected, selectMethods } from './select/select.js';
import { readSignature } from './entries/signature.js';
import { TypeReader } from './types/reader.js';
import { Shapes } from './types/shapes.js';
import type { DescribeState } from './state.js';

export interface Description {
  catalog: OpenCatalog;
  /** The catalog's classes. */
  classes: ClassTable;
  /** With `wanted`, of those entries only. */
  explain(this: void, wanted?: (entry: { name: string; method: string }) => boolean): Explanation;
}

/** A parser's own failure stops the start even on a swept method: it may have had something to hide. */
const NEVER_SKIPPED = ['parser-failed', 'wrong-facts'];

export function distinct(problems: Problem[]): Problem[] {
  return [...new Map(problems.map((problem) => [formatProblem(problem), problem])).values()];
}

function attempt<T>(selected: Selected, state: DescribeState, step: () => T): T[] {
  try {
    return [step()];
  } catch (error) {
    if (!isProjectError(error) || NEVER_SKIPPED.includes(error.code)) throw error;
    reject(selected, error.problems, state);
    return [];
  }
}

function reportIdleKeys({ filters, problems, warnings }: DescribeState): void {
  const idle = filters.tools.unmatched();
  problems.push(...idle.problems);
  warnings.push(...idle.warnings);
  for (const { option, glob } of filters.unmatched()) {
    const message = `"${glob}" in the "${option}" option matches no method that it could apply to.`;
    warnings.push({ code: 'idle-glob', message, fix: 'It is a glob on Class.method, such as "OrderService.*".' });
  }
}

/** Selects the methods, runs the chains and makes the catalog. Throws for all that is wrong at once. */
export async function describe(
  state: DescribeState,
  header: Pick<CatalogData, 'identity' | 'fixed' | 'configured'>,
): Promise<Description> {
  const routes = createRouteDescriber(state);
  const { integrations } = routes;
  const { candidates, scanned } = await findCandidates(state, routes);
  await routes.read(candidates, scanned);
  const classes = new ClassTable(state);
  for (const { owner, declared } of candidates) classes.add({ declared, target: owner });

  const reader = new TypeReader(state, classes);
  const chosen = candidates.flatMap((candidate) => selectMethods(candidate, routes, state));
  if (chosen.length > 0) state.source?.readSignatures(chosen.map(({ method }) => method));
  const signatures = chosen.flatMap((selected) =>
    attempt(selected, state, () => [selected, readSignature(selected, reader, classes, state)] as const),
  );
  await reader.readAll();

  const shapes = new Shapes(reader.readings, state, (reached) => classes.place(reached));
  const described = signatures.flatMap(([selected, signature]) =>
    attempt(selected, state, (): Described => {
      const entry = describeEntry(selected, signature, shapes, state);
      return { selected, entry: { ...entry, class: classes.place(classes.get(selected.declared)!) } };
    }),
  );
  const entries = described.map(({ entry }) => entry);
  const known = routes.known(entries);
  state.problems.push(...crossCheck(described, shapes.types));
  reportIdleKeys(state);
  state.warnings = state.warnings.filter(
    ({ code, subject }) => !(subject && state.filters.tools.of(subject)?.options.ignoreFindings?.includes(code)),
  );
  if (state.problems.length > 0) throw new ProjectError(distinct(state.problems));

  const { listed } = classes;
  const catalog: OpenCatalog = {
    data: {
      ...header,
      classes: classes.entries(),
      types: shapes.types,
      entries,
      routes: known,
      ...(integrations.length > 0 && { integrations }),
    },
    classes: listed.map(({ target }) => target),
    libraries: classes.libraries(),
    runtimes: state.chains.plugins.flatMap(({ runtime }) => runtime ?? []),
    locations: {
      classes: listed.map(({ declared }) => declared.location),
      entries: described.map(({ selected }) => selected.method.location),
    },
  };
  for (const [index, digest] of digests(catalog).entries()) catalog.data.classes[index]!.digest = digest;
  const idsOf = (chain: { id: string }[]): string[] =>
    [...(state.options.tools ? [CONFIG_PLUGIN] : []), ...chain].map(({ id }) => id);
  const explain: Description['explain'] = (wanted = () => true) => ({
    parsers: {
      description: idsOf(state.chains.description),
      parameter: idsOf(state.chains.parameter),
    },
    entries: described
      .filter(({ entry }) => entry.kind !== 'completion' && wanted({ name: entry.name, method: entry.label }))
      .map((each) => explainEntry(each, shapes, distinct(state.warnings))),
    skipped: state.skipped.filter(({ method }) => {
      const [owner, name] = method.split(/\.(.*)/);
      return wanted({ name: defaultName(owner!, name!, state.options), method });
    }),
  });
  return { catalog, classes, explain };
}
