// The files that a route takes.
import { isRecord } from '../../api/json.js';
import type { SourceParameter, SourceType } from '../source.js';
import { isOptional } from '../types/obstacles.js';
import type { ValueReading } from '../types/reading.js';
import { FILE_TYPE } from './file-type.js';
import { addedInput, type RequestInput, unsupportedRoute } from './request-input.js';
import type { DocumentedInput, InternalRouteInput } from './route-hooks.js';
import { keysOf, valuesOf } from './sent-types.js';

const FILE_LIST: SourceType = { kind: 'array', items: FILE_TYPE };

export interface RouteFiles {
  files: RequestInput[];
  /** It takes an optional file whose field is not known. */
  isIncomplete: boolean;
}

const keywordsOf = ({ schema }: Pick<InternalRouteInput, 'schema'>): Record<string, unknown> =>
  isRecord(schema) ? schema : {};

function isNeeded({ index, required }: InternalRouteInput, parameters: SourceParameter[]): boolean {
  const source = parameters[index ?? -1];
  return required ?? (source !== undefined && !isOptional({ source } as ValueReading));
}

function fileInput(
  input: InternalRouteInput,
  parameters: SourceParameter[],
  said: DocumentedInput | undefined,
): RequestInput {
  const own = parameters[input.index ?? -1];
  const { type, maxItems } = keywordsOf(input);
  const isList = input.schema
    ? type === 'array'
    : own !== undefined && valuesOf(own.type).some(({ kind }) => kind === 'array');
  const place = { in: 'file', key: input.key! } as const;
  const required = isNeeded(input, parameters);
  const documented = {
    ...place,
    required,
    description: said?.description,
    schema: maxItems === undefined ? {} : { maxItems },
  };
  const { source } = addedInput(place, isList ? FILE_LIST : FILE_TYPE, !required);
  return { source: { ...own, ...source, name: own?.name ?? source.name }, index: input.index, place, documented };
}

/** A field's name comes from the framework, or else from the documentation. Throws if a required file has none. */
export function filesOf(
  inputs: InternalRouteInput[],
  parameters: SourceParameter[],
  documented: DocumentedInput[],
): RouteFiles {
  const declared = inputs.filter((input) => input.in === 'file');
  const described = documented.filter((input) => input.in === 'file');
  const isNamed = declared.length > 0 && declared.every(({ key, anyKey }) => key !== undefined && !anyKey);
  const [only] = declared.length === 1 && described.length === 1 ? declared : [];
  const fromDocumentation = described.map(({ key, schema, required }): InternalRouteInput => ({
    in: 'file',
    key,
    schema,
    index: only?.index,
    required: required || (only !== undefined && isNeeded(only, parameters)),
  }));
  const chosen = isNamed || described.length === 0 ? declared : fromDocumentation;
  const unnamed = chosen.filter(({ key }) => key === undefined);
  if (unnamed.some((input) => isNeeded(input, parameters)))
    throw unsupportedRoute('takes a file whose form field is not known');
  const files = chosen
    .filter(({ key }) => key !== undefined)
    .map((input) =>
      fileInput(
        input,
        parameters,
        described.find(({ key }) => key === input.key),
      ),
    );
  return { files, isIncomplete: unnamed.length > 0 };
}

/** A body's DTO often has the file as a property too, for the documentation's sake. It never arrives there. */
export function withoutFileKeys(input: RequestInput, files: RequestInput[]): RequestInput {
  const { source, place } = input;
  const isFile = (name: string): boolean => files.some((file) => file.place.key === name);
  if (files.length === 0 || place.in !== 'body' || place.key !== undefined || source.type.kind !== 'object')
    return input;
  if (!keysOf(source.type).some(isFile)) return input;
  const properties = source.type.properties.filter(({ name }) => !isFile(name));
  return { ...input, source: { ...source, type: { ...source.type, properties } } };
}
