import type { Class, Source } from '@class2mcp/core';
import { type InternalRouteInput, tsoaDecorator } from '@class2mcp/core/internal/describe';
import { requestFiles, requestInputs } from '../route/request.js';

type Named = Source & { name: string };

/** Its generated route fails on any other body, even if the file is optional. */
const MULTIPART = 'multipart/form-data';

const KEYED = {
  Path: { in: 'path' },
  Query: { in: 'query' },
  Header: { in: 'header' },
  BodyProp: { in: 'body' },
  FormField: { in: 'body' },
  UploadedFile: { in: 'file', schema: { type: 'object' }, mediaType: MULTIPART },
  UploadedFiles: { in: 'file', schema: { type: 'array' }, mediaType: MULTIPART },
} satisfies Record<string, InternalRouteInput>;

function inputOf(parameter: Named, index: number, path: string): InternalRouteInput[] {
  const has = (...names: string[]): boolean => tsoaDecorator(parameter, ...names) !== undefined;
  if (has('Request', 'RequestProp', 'Inject', 'Res')) return [];
  if (has('Body')) return [{ in: 'body', index, mediaType: 'application/json' }];
  if (has('Queries')) return [{ in: 'query', index }];
  const keyed = tsoaDecorator(parameter, ...Object.keys(KEYED));
  const key = typeof keyed?.args[0] === 'string' ? keyed.args[0] : parameter.name;
  if (keyed) return [{ ...KEYED[keyed.name as keyof typeof KEYED], key, index }];
  // tsoa reads any other parameter from the path.
  return path.split(/[^\w:$]|(?=:)/).includes(`:${key}`) ? [{ in: 'path', key, index }] : [];
}

/** What a route of tsoa reads from a request. `path` is in Express's syntax. */
export function tsoaInputs(method: Named & { owner?: Class }, parameters: Named[], path: string): InternalRouteInput[] {
  const inputs = parameters.flatMap((parameter, index) => inputOf(parameter, index, path));
  const request = parameters.findIndex((parameter) => tsoaDecorator(parameter, 'Request'));
  if (request < 0) return inputs;
  const files = inputs.some((input) => input.in === 'file') ? [] : requestFiles(method.owner, method.name, request);
  return [...inputs, ...requestInputs(method.owner, method.name, request), ...files];
}
