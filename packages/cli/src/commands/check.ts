import { resolve } from 'node:path';
import type { Problem } from '@class2mcp/core/internal';
import { asListed, checkServeOptions, createRegistry, listAll } from '@class2mcp/core/internal/run';
import { breakingChanges } from '../check/breaking-changes.js';
import { counted } from '../check/counted.js';
import { lintEntries } from '../check/lint-project.js';
import { tooManyTools } from '../check/lints/provider-rules.js';
import { findingText, tokenTable } from '../check/report.js';
import { readSnapshot } from '../check/snapshot.js';
import { keyOf, subjectsOf } from '../check/subjects.js';
import type { Invocation, Outcome } from '../command.js';
import { load } from '../load.js';
import { print, style } from '../terminal.js';

/** Only a warning, since an application may give the missing option in its own code. */
const stopsServe = (problem: Problem): Problem => ({
  ...problem,
  message: `"serve" would stop here. ${problem.message}`,
  fix: `${problem.fix} If your own code supplies it, add tools: { '*': { ignoreFindings: ['${problem.code}'] } }.`,
});

export async function run(invocation: Invocation): Promise<Outcome> {
  const { strict, against } = invocation.flags;
  const before = against === undefined ? undefined : readSnapshot(resolve(against));
  const loadWarnings: Problem[] = [];
  const project = await load(invocation, {
    always: true,
    routeResults: true,
    onWarning: (warning) => loadWarnings.push(warning),
  });
  const { options, explain, configFile } = project;
  const catalog = project.catalog!;
  const registry = createRegistry(catalog, options);
  checkServeOptions(options);
  await registry.checkDescription();
  const listed = asListed(registry, options.results);
  const listing = listAll(listed);
  const isOff = (code: string): boolean => options.tools?.['*']?.ignoreFindings?.includes(code) ?? false;
  const subjects = subjectsOf(catalog);

  const warnings = [
    ...loadWarnings,
    ...(await registry.unsupplied()).flatMap((problem) => (isOff(problem.code) ? [] : stopsServe(problem))),
    ...lintEntries(catalog, registry, explain).flatMap(({ entry, findings }) =>
      findings.map((finding) => ({ ...subjects(entry.kind, keyOf(entry)), ...finding })),
    ),
    ...(options.search || isOff('too-many-tools') ? [] : tooManyTools(listing.tools.length)).map((finding) => ({
      location: { file: configFile ?? resolve(project.root, 'package.json') },
      ...finding,
    })),
  ];
  const changes = before ? breakingChanges(before, listed, subjects) : [];
  const fails = changes.length > 0 || (strict && warnings.length > 0);
  const counts = [...(before ? [counted(changes.length, 'breaking change')] : []), counted(warnings.length, 'warning')];
  const verdict = `${counts.join(', ').replace(/^no/, 'No')}.`;
  const sections = [
    tokenTable(listing.tools, options.search),
    ...warnings.map((warning) => findingText(warning, strict ? 'error' : 'warning')),
    ...changes.map((change) => findingText(change, 'error')),
    (fails ? style.red : style.green)(verdict),
  ];
  print(sections.join('\n\n'));
  return fails ? 1 : 0;
}
