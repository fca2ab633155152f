import type { ReadResourceResult } from '@modelcontextprotocol/server';
import type { CompletionEntry, ResourceEntry } from '../catalog/catalog.js';
import { shorten } from '../schema/issues.js';
import { type UnionMember, membersOf } from '../schema/type-graph.js';
import { toBase64 } from '../schema/wire-forms.js';
import { presentationOf } from './presentation.js';
import { andThen, lazy } from './awaitable.js';
import { InvalidArguments, type ResourceOperation } from './registry.js';
import { BINARY, declares, isResourceResult } from './results/content.js';
import { sending, unsendable } from './results/mismatch.js';
import { toPlain } from './results/plain.js';
import { type CallEnvironment, talks } from './environment.js';
import { bindText, listArguments, planCompletion } from './text-arguments.js';
import { isTemplate, type UriMatcher, uriMatcher } from './uri-template.js';

export interface MatchingResource extends ResourceOperation {
  match: UriMatcher;
}

const [TEXT, JSON_TEXT] = ['text/plain', 'application/json'];

function mediaTypeOf(member: UnionMember): string | undefined {
  if (member.kind === 'any' || member.kind === 'protocol') return undefined;
  if (member.kind === 'string' || (member.kind === 'enum' && typeof member.values[0] === 'string')) return TEXT;
  return member.kind === 'bytes' ? BINARY : JSON_TEXT;
}

export function createResource(
  environment: CallEnvironment,
  entry: ResourceEntry,
  completions: CompletionEntry[],
): MatchingResource {
  const { classFacts } = environment;
  const options = environment.recordOf(entry).resource;
  const { scopes, mimeType, meta } = options ?? {};
  const bind = bindText(environment, entry);
  const serialise = lazy(() => environment.serialiser(entry.result));
  const members = membersOf(entry.result, classFacts.types).filter(
    ({ kind }) => kind !== 'null' && kind !== 'undefined',
  );
  const passesThrough = declares(entry.result, classFacts.types, 'ReadResourceResult').one;

  const send = (value: unknown, uri: string): ReadResourceResult => {
    if (value === undefined || value === null) throw new InvalidArguments(`Resource not found: ${shorten(uri, 200)}`);
    if (typeof value === 'string') return { contents: [{ uri, mimeType: mimeType ?? TEXT, text: value }] };
    if (value instanceof Uint8Array)
      return { contents: [{ uri, mimeType: mimeType ?? BINARY, blob: toBase64(value) }] };
    if (passesThrough && isResourceResult(value))
      return sending(() => toPlain(classFacts, value)) as ReadResourceResult;
    if (passesThrough && members.length === 1) throw unsendable('it is not the ReadResourceResult that its type says');
    return { contents: [{ uri, mimeType: mimeType ?? JSON_TEXT, text: JSON.stringify(serialise()(value) ?? null) }] };
  };

  const withMeta = (result: ReadResourceResult): ReadResourceResult =>
    meta
      ? { ...result, contents: result.contents.map((each) => ({ ...each, _meta: { ...meta, ...each._meta } })) }
      : result;

  const definition = lazy(() => {
    const { name, title, description, uri } = entry;
    const inferred = new Set(members.map(mediaTypeOf));
    const type = mimeType ?? (inferred.size === 1 ? [...inferred][0] : undefined);
    const wording = {
      name,
      ...(title && { title }),
      description,
      ...(type && { mimeType: type }),
      ...presentationOf(options),
    };
    return isTemplate(uri) ? { uriTemplate: uri, ...wording } : { uri, ...wording };
  });

  const matcher = lazy(() => {
    const lists = listArguments(entry, classFacts.types);
    return uriMatcher(entry.uri, (name) => lists.includes(name));
  });

  return {
    kind: 'resource',
    name: entry.name,
    scopes,
    talks: talks(entry),
    definition,
    match: (uri) => matcher()(uri),
    complete: planCompletion(environment, entry, completions),
    accept: (variables, uri) =>
      andThen(bind(variables), ({ json, values }) => ({
        arguments: json,
        run: (context) => andThen(environment.invoke(entry, values, context), (value) => withMeta(send(value, uri))),
      })),
  };
}
