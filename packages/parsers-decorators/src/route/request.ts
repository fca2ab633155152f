import type { Class } from '@class2mcp/core';
import { type InternalRouteInput, methodOf } from '@class2mcp/core/internal/describe';

/** The code of a method, and the name that it gives one parameter. */
function codeOf(owner: Class | undefined, method: string, index: number): { code: string; name: string } {
  const code = String(owner && methodOf(owner, method));
  const list = code.slice(code.indexOf('(') + 1, code.indexOf(')'));
  // A pattern stays in one piece.
  const parameters = list.match(/(?:\{[^{}]*\}|[^,{])+/g) ?? [];
  return { code, name: parameters[index]?.trim() ?? '' };
}

/** Makes the test of whether a method's code reads a member of one of its parameters, such as `body` or `file(`. */
export function readsOf(owner: Class | undefined, method: string, index: number): (member: string) => boolean {
  const { code, name } = codeOf(owner, method, index);
  if (!/^[\w$]+$/.test(name)) return (member) => name.split(/[^\w$]+/).includes(member);
  const holder = `(?<![\\w$.])${name.replaceAll('$', '\\$')}(?:\\.request)?`;
  const patterns = [...code.matchAll(new RegExp(`\\{([^{}]*)\\}\\s*=\\s*${holder}\\s*[;,]`, 'g'))];
  const taken = patterns.flatMap(([, pattern]) => pattern!.split(/[^\w$]+/));
  const members = [...code.matchAll(new RegExp(`${holder}\\??\\.(\\w+)(\\(?)`, 'g'))].map(
    ([, member, call]) => member! + call,
  );
  return (member) => taken.includes(member) || members.includes(member);
}

/** What a method that takes the request itself may read from it. The request's type says what each part holds. */
export function requestInputs(owner: Class | undefined, method: string, index: number): InternalRouteInput[] {
  const reads = readsOf(owner, method, index);
  return [
    { in: 'path', request: index },
    { in: 'query', request: index, isRead: reads('query') },
    { in: 'body', request: index, isRead: reads('body') },
  ];
}

/** The files that such a method reads from the request, where nothing else has said what they are. */
export function requestFiles(owner: Class | undefined, method: string, index: number): InternalRouteInput[] {
  const reads = readsOf(owner, method, index);
  // These are @fastify/multipart's, which takes a file under any field's name.
  if (reads('file(')) return [{ in: 'file', key: 'file', anyKey: true, required: true }];
  if (['files(', 'parts(', 'saveRequestFiles('].some(reads)) {
    return [{ in: 'file', key: 'files', anyKey: true, required: true, schema: { type: 'array' } }];
  }
  return reads('file') || reads('files') ? [{ in: 'file' }] : [];
}
