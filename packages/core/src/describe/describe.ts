import { digests } from '../catalog/open-catalog.js';
import { formatProblem, isProjectError, type Problem, ProjectError } from '../api/errors/problem.js';
import type { CatalogData, OpenCatalog } from '../catalog/catalog.js';
import { findCandidates } from './select/candidates.js';
import { ClassTable } from './types/classes.js';
import { crossCheck } from './entries/cross-checks.js';
import { type Described, describeEntry } from './entries/entries.js';
import { explainEntry, type Explanation } from './entries/explanation.js';
import { defaultName } from './entries/naming.js';
import { createRouteDescriber } from './routes/index.js';
import { reject, type Selected, selectMethods } from './select/select.js';
import { readSignature } from './entries/signature.js';
import { TypeReader } from './types/reader.js';
import { Shapes } from './types/shapes.js';
import type { Work } from './state.js';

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

function attempt<T>(selected: Selected, work: Work, step: () => T): T[] {
  try {
    return [step()];
  } catch (error) {
    if (!isProjectError(error) || NEVER_SKIPPED.includes(error.code)) throw error;
    reject(selected, error.problems, work);
    return [];
  }
}

function warnOfIdleGlobs({ filters, warnings }: Work): void {
  for (const { option, glob } of filters.unmatched()) {
    const message = `"${glob}" in the "${option}" option matches no method that it could apply to.`;
    warnings.push({ code: 'idle-glob', message, fix: 'It is a glob on Class.method, such as "OrderService.*".' });
  }
}

/** Selects the methods, runs the chains and makes the catalog. Throws for all that is wrong at once. */
export async function describe(
  work: Work,
  header: Pick<CatalogData, 'identity' | 'fixed' | 'configured'>,
): Promise<Description> {
  const routes = createRouteDescriber(work);
  const { candidates, scanned } = await findCandidates(work, routes);
  await routes.read(candidates, scanned);
  const classes = new ClassTable(work);
  for (const { owner, declared } of candidates) classes.add({ declared, target: owner });

  const reader = new TypeReader(work, classes);
  const chosen = candidates.flatMap((candidate) => selectMethods(candidate, routes, work));
  if (chosen.length > 0) work.source?.readSignatures(chosen.map(({ method }) => method));
  const signatures = chosen.flatMap((selected) =>
    attempt(selected, work, () => [selected, readSignature(selected, reader, classes, work)] as const),
  );
  await reader.readAll();

  const shapes = new Shapes(reader.readings, work, (reached) => classes.place(reached));
  const described = signatures.flatMap(([selected, signature]) =>
    attempt(selected, work, (): Described => {
      const entry = describeEntry(selected, signature, shapes, work);
      return { selected, entry: { ...entry, class: classes.place(classes.get(selected.declared)!) } };
    }),
  );
  const entries = described.map(({ entry }) => entry);
  const known = routes.known(entries);
  work.problems.push(...crossCheck(described, shapes.types));
  warnOfIdleGlobs(work);
  if (work.problems.length > 0) throw new ProjectError(distinct(work.problems));

  const { listed } = classes;
  const catalog: OpenCatalog = {
    data: { ...header, classes: classes.entries(), types: shapes.types, entries, routes: known },
    classes: listed.map(({ target }) => target),
    libraries: classes.libraries(),
    locations: {
      classes: listed.map(({ declared }) => declared.location),
      entries: described.map(({ selected }) => selected.method.location),
    },
  };
  for (const [index, digest] of digests(catalog).entries()) catalog.data.classes[index]!.digest = digest;
  const explain: Description['explain'] = (wanted = () => true) => ({
    parsers: {
      description: work.chains.description.map(({ id }) => id),
      parameter: work.chains.parameter.map(({ id }) => id),
    },
    entries: described
      .filter(({ entry }) => entry.kind !== 'completion' && wanted({ name: entry.name, method: entry.label }))
      .map((each) => explainEntry(each, shapes)),
    skipped: work.skipped.filter(({ method }) => {
      const [owner, name] = method.split(/\.(.*)/);
      return wanted({ name: defaultName(owner!, name!, work.options), method });
    }),
  });
  return { catalog, classes, explain };
}
