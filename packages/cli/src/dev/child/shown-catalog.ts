import { argumentsOf, formatLocation, type Registry, type TypeTable } from '@class2mcp/core/internal';
import type { ExplainedEntry, ExplainedField, LoadedProject } from '@class2mcp/core/internal/describe';
import { applyResultOptions, schemaOfShape, UriTemplate } from '@class2mcp/core/internal/run';
import type { FieldOrigin, Schema, ShownCatalog, ShownEntry } from '../../../page/src/model.js';
import { lintEntries } from '../../check/lint-project.js';
import { keyOf, type NamedEntry } from '../../check/subjects.js';
import { tokensOf, toolTokens } from '../../check/tokens.js';
import { shownProblem } from '../shown-problem.js';
import { accessOf } from './page-token.js';

const HINTS = {
  readOnlyHint: { text: 'read-only', tone: 'good' },
  destructiveHint: { text: 'destructive', tone: 'bad' },
  idempotentHint: { text: 'idempotent' },
  openWorldHint: { text: 'open world' },
} as const;

function originsOf({ fields, arguments: inputs, result }: ExplainedEntry): FieldOrigin[] {
  const origins = (all: ExplainedField[], of?: string): FieldOrigin[] =>
    all.map(({ field, value, parser = 'nobody', lost }) => ({ of, field, value, parser, lost }));
  // That a property is called what the code calls it is no news, and would be half of the table.
  const isNews = ({ field, parser, lost }: ExplainedField): boolean =>
    parser !== 'signature' || lost.length > 0 || field !== 'name';
  return [
    ...origins(fields),
    ...inputs.flatMap((value) => origins(value.fields.filter(isNews), value.path)),
    ...result.flatMap(({ path, fields: own }) =>
      origins(
        own.filter(({ parser }) => parser !== 'signature'),
        `result.${path}`.replace('.[', '['),
      ),
    ),
  ];
}

/** The wire gives a prompt's and a resource's arguments no schema, though they are checked against one. */
function inputOf(entry: NamedEntry, types: TypeTable): Schema {
  const fields = argumentsOf(entry, types);
  if (entry.kind === 'resource') {
    const unbound = new UriTemplate(entry.uri).variableNames.filter(
      (name) => !fields.some((field) => field.name === name),
    );
    fields.push(...unbound.map((name) => ({ name, shape: { kind: 'string' } as const, required: false })));
  }
  return schemaOfShape({ kind: 'ref', id: types.length }, [...types, { kind: 'object', fields }], 'input');
}

function offerOf(
  entry: NamedEntry,
  registry: Registry,
  types: TypeTable,
): Pick<ShownEntry, 'definition' | 'input' | 'tokens' | 'badges'> {
  const operation = registry[`${entry.kind}s`].get(keyOf(entry))!;
  const badges: ShownEntry['badges'] = (operation.scopes ?? []).map((scope) => ({ text: `scope ${scope}` }));
  if (operation.kind !== 'tool') {
    const definition = operation.definition();
    return { definition, input: inputOf(entry, types), tokens: tokensOf(definition), badges };
  }
  const definition = operation.definition('modern');
  const hints = Object.entries(HINTS).filter(([hint]) => definition.annotations?.[hint as keyof typeof HINTS]);
  badges.unshift(...hints.map(([, badge]) => badge));
  if (operation.confirm) badges.push({ text: 'asks first', tone: 'warn' });
  if (operation.task) badges.push({ text: 'long call' });
  if ('route' in entry && entry.route) badges.push({ text: `${entry.route.verb.toUpperCase()} ${entry.route.path}` });
  return { definition, input: definition.inputSchema as Schema, tokens: toolTokens(definition), badges };
}

export async function shownCatalog(project: LoadedProject, registry: Registry): Promise<ShownCatalog> {
  const { catalog, identity, explain, options } = project;
  const linted = catalog ? lintEntries(catalog, registry, explain) : [];
  // The running application decides which routes are listed, and what they require.
  await registry.ready?.();
  const offered = applyResultOptions(registry, options.results);
  const entries = linted
    .filter(({ entry }) => offered[`${entry.kind}s`].has(keyOf(entry)))
    .map(({ entry, explained, findings }): ShownEntry => ({
      kind: entry.kind,
      name: entry.name,
      title: entry.title,
      description: entry.description,
      uri: entry.kind === 'resource' ? entry.uri : undefined,
      method: entry.label,
      place: explained?.location && formatLocation(explained.location),
      origins: explained ? originsOf(explained) : [],
      findings: findings.map(shownProblem),
      ...offerOf(entry, offered, catalog!.data.types),
    }));
  return { name: identity.name, version: identity.version, entries, access: accessOf(project, registry) };
}
