import type { OpenCatalog, Problem, Registry } from '@class2mcp/core/internal';
import type { ExplainedEntry, LoadedProject } from '@class2mcp/core/internal/describe';
import { schemaOfShape } from '@class2mcp/core/internal/run';
import { credentialRoute } from './lints/credential-route.js';
import type { Finding, Lint } from './lints/lint.js';
import { noDescription } from './lints/no-description.js';
import { refusedByProvider } from './lints/provider-rules.js';
import { secretInResult } from './lints/secret-in-result.js';
import { unconfirmedDestructive } from './lints/unconfirmed-destructive.js';
import { untypedArgument } from './lints/untyped-argument.js';
import { type NamedEntry, namedEntries } from './subjects.js';

const LINTS: Lint[] = [
  noDescription,
  untypedArgument,
  secretInResult,
  credentialRoute,
  unconfirmedDestructive,
  refusedByProvider,
];
/** Their descriptions are made from a name or a path, and say nothing more. */
const FALLBACKS = ['signature', 'route'];

export interface LintedEntry {
  entry: NamedEntry;
  /** None for a built catalog. */
  explained?: ExplainedEntry;
  findings: Problem[];
}

export function lintEntries(
  catalog: OpenCatalog,
  registry: Registry,
  explain: LoadedProject['explain'],
): LintedEntry[] {
  const explanations = explain?.().entries;
  return namedEntries(catalog).map((entry, index) => {
    const explained = explanations?.[index];
    const describer = explained?.fields.find(({ field }) => field === 'description')?.parser;
    const tool = entry.kind === 'tool' ? registry.tools.get(entry.name) : undefined;
    const result = tool?.definition('modern').outputSchema ?? schemaOfShape(entry.result, catalog.data.types, 'output');
    const linted = {
      entry,
      tool,
      described: !FALLBACKS.includes(describer!),
      swept: explained?.swept ?? false,
      result,
    };
    const isOff = ({ code, path }: Finding): boolean =>
      [code, `${code}:${path}`].some((key) => explained?.ignoreFindings?.includes(key));
    return { entry, explained, findings: LINTS.flatMap((lint) => lint(linted)).filter((finding) => !isOff(finding)) };
  });
}
