import type { Class, DecoratorUse } from '@class2mcp/core';
import { type InternalRouteInput, metadataOf } from '@class2mcp/core/internal/describe';
import { requestFiles, requestInputs } from '../route/request.js';
import { asSchema, factsOfPipes } from './pipes.js';
import { uploadsOf } from './uploads.js';

interface Argument {
  kind: Kind | undefined;
  index: number;
  data?: unknown;
  pipes?: unknown[];
  /** From `@Body({ schema })`, since Nest 12. */
  schema?: unknown;
}

/** By Nest's `RouteParamtypes`. The server supplies every other kind, custom decorators included. */
const KINDS = { 0: 'request', 3: 'body', 4: 'query', 5: 'path', 6: 'header', 8: 'file', 9: 'files' } as const;
type Kind = (typeof KINDS)[keyof typeof KINDS];

export function nestArguments(owner: Class, method: string): Argument[] {
  const recorded = metadataOf<Record<string, Argument>>('__routeArguments__', owner, method) ?? {};
  const all = Object.entries(recorded).map(([key, argument]) => ({
    ...argument,
    kind: (KINDS as Record<string, Kind>)[key.split(':')[0]!],
  }));
  // With two decorators on one parameter, the server may be the one to supply it.
  const chosen = all.filter(
    (one) =>
      one ===
      (all.find(({ index, kind }) => index === one.index && !kind) ?? all.find(({ index }) => index === one.index)),
  );
  return chosen.toSorted((a, b) => a.index - b.index);
}

function inputOf({ kind, index, data, pipes = [], schema }: Argument): InternalRouteInput[] {
  if (kind !== 'path' && kind !== 'query' && kind !== 'body' && kind !== 'header') return [];
  const facts = factsOfPipes(pipes);
  const key = (typeof data === 'string' && data) || undefined;
  const input: InternalRouteInput = { in: kind, key, index, ...facts, schema: asSchema(schema) ?? facts.schema };
  // The code of a pipe for a whole object does not show which of its keys it splits or parses.
  if (key === undefined && (kind === 'body' || input.style?.as !== 'json')) input.style = undefined;
  const isAsParsed = kind === 'query' && !facts.style && !input.converted && !input.schema;
  return [isAsParsed ? { ...input, style: { as: 'parsed' } } : input];
}

function filesOf(owner: Class, method: string, all: Argument[], decorators: DecoratorUse[]): InternalRouteInput[] {
  const uploads = uploadsOf(owner, method, decorators);
  const taker = all.find(({ kind }) => kind === 'file' || kind === 'files');
  if (!taker) {
    return uploads ?? all.flatMap(({ kind, index }) => (kind === 'request' ? requestFiles(owner, method, index) : []));
  }
  const own = { index: taker.index, required: factsOfPipes(taker.pipes ?? []).required };
  // The parameter takes the files of several fields as one object.
  return (uploads ?? [{ in: 'file' }]).map((input) => (input.required === undefined ? { ...input, ...own } : input));
}

/** What a route of Nest reads from a request. */
export function nestInputs(owner: Class, method: string, decorators: DecoratorUse[] = []): InternalRouteInput[] {
  const all = nestArguments(owner, method);
  return [
    ...all.flatMap((argument) =>
      argument.kind === 'request' ? requestInputs(owner, method, argument.index) : inputOf(argument),
    ),
    ...filesOf(owner, method, all, decorators),
  ];
}
