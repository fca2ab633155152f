import type { EntryName, Location, Problem, Registry } from '@class2mcp/core/internal';
import { isTemplate, type Listing } from '@class2mcp/core/internal/run';
import { compareSchemas } from './compatibility/compare-schemas.js';
import { type Direction, predicateOf } from './compatibility/difference.js';
import type { Snapshot } from './snapshot.js';
import type { Subjects } from './subjects.js';

type Tool = Listing['tools'][number];
type Prompt = Listing['prompts'][number];

const OR_RELEASE = 'If callers are ready for the change, save a new snapshot.';
const FIXES = {
  input: `Keep taking what it took, and make what is new optional. ${OR_RELEASE}`,
  output: `Keep sending what it sent, or serve the new form as another tool. ${OR_RELEASE}`,
};

function broken(direction: Direction, message: string): Problem {
  return { code: `breaking-${direction}`, message, fix: FIXES[direction] };
}

function removed(kind: string, name: string, location: Location): Problem {
  const fix = `Serve it again; if it was renamed, set its ${kind === 'resource' ? 'uri' : 'name'} to the old one. ${OR_RELEASE}`;
  return { code: `removed-${kind}`, location, subject: name, message: `This ${kind} is no longer served.`, fix };
}

function nounOf(direction: Direction, path: string): string {
  if (direction === 'output') return path ? `The result's ${path.replace(/^\./, '')}` : 'The result';
  return path ? `The argument ${path.replace(/^\./, '')}` : 'The input';
}

function toolChanges(before: Tool, after: Tool): Problem[] {
  return (['input', 'output'] as const).flatMap((direction) => {
    const [old, current] = [before[`${direction}Schema`], after[`${direction}Schema`]];
    if (!old) return [];
    if (!current) return broken(direction, 'The result no longer has a schema.');
    const sentences = compareSchemas(old, current, direction).map(
      ({ path, fault }) => `${nounOf(direction, path)} ${predicateOf(fault, direction)}.`,
    );
    return [...new Set(sentences)].map((sentence) => broken(direction, sentence));
  });
}

function promptAsTool({ name, arguments: list = [] }: Prompt): Tool {
  const properties = Object.fromEntries(list.map((argument) => [argument.name, {}]));
  const required = list.filter((argument) => argument.required).map((argument) => argument.name);
  return { name, inputSchema: { type: 'object', properties, required } };
}

/** A caller fills in a template's variables, and never sends their names; but it does send those of a query. */
function formOf(uri: string): { path: string; query: string[] } {
  const query = [...uri.matchAll(/\{[?&]([^}]*)\}/g)].flatMap(([, names]) => names!.split(','));
  return { path: uri.replaceAll(/\{[?&][^}]*\}/g, '').replaceAll(/\{([+#./]?)[^},]*\}/g, '{$1}'), query };
}

function successorOf(uri: string, wasTemplate: boolean, registry: Registry): string | undefined {
  const found = wasTemplate ? undefined : registry.findResource(uri)?.resource;
  const old = formOf(uri);
  const covers = ({ path, query }: typeof old): boolean =>
    [old.path, old.path.replaceAll('{}', '{+}')].includes(path) && old.query.every((name) => query.includes(name));
  return [...registry.resources].find(([key, each]) => (wasTemplate ? covers(formOf(key)) : each === found))?.[0];
}

/** What a caller who relies on `before` would meet in `registry`. */
export function breakingChanges(before: Snapshot, registry: Registry, subjects: Subjects): Problem[] {
  const about = (kind: EntryName['kind'], key: string, changes: Problem[]): Problem[] =>
    changes.map((change) => ({ ...subjects(kind, key), ...change }));
  const tools = before.tools.flatMap((old) => {
    const current = registry.tools.get(old.name)?.definition('modern');
    return current ? about('tool', old.name, toolChanges(old, current)) : removed('tool', old.name, before.locate(old));
  });
  const prompts = before.prompts.flatMap((old) => {
    const current = registry.prompts.get(old.name)?.definition();
    if (!current) return removed('prompt', old.name, before.locate(old));
    return about('prompt', old.name, toolChanges(promptAsTool(old), promptAsTool(current)));
  });
  const resources = [...before.resources, ...before.resourceTemplates].flatMap((old) => {
    const uri = isTemplate(old) ? old.uriTemplate : old.uri;
    const key = successorOf(uri, isTemplate(old), registry);
    if (key === undefined) return removed('resource', uri, before.locate(old));
    const { mimeType } = registry.resources.get(key)!.definition();
    if (!old.mimeType || !mimeType || mimeType === old.mimeType) return [];
    return about('resource', key, [broken('output', `Its media type was ${old.mimeType}, and is now ${mimeType}.`)]);
  });
  return [...tools, ...resources, ...prompts];
}
