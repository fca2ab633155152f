import type { RouteAddress } from '@class2mcp/core/internal';
import { type Binding, decoratorOf, joinPaths, type RouteParameter } from '@class2mcp/core/internal/describe';
import { combine, type FrameworkReader, pathsIn } from '../route/framework.js';

const DECORATORS = ['Get', 'Post', 'Put', 'Patch', 'Delete', 'Head', 'Options'];
const KEYED = { Path: 'path', Query: 'query', BodyProp: 'body', FormField: 'body' } as const;

function bindingOf(parameter: RouteParameter, path: string): Binding {
  const has = (...names: string[]): boolean => decoratorOf(parameter, 'tsoa', ...names) !== undefined;
  if (has('UploadedFile', 'UploadedFiles')) return { in: 'file' };
  if (has('Request', 'RequestProp', 'Header', 'Inject', 'Res')) return { in: 'server' };
  if (has('Body', 'Queries')) return { in: has('Body') ? 'body' : 'query' };
  const keyed = decoratorOf(parameter, 'tsoa', ...Object.keys(KEYED));
  const key = typeof keyed?.args[0] === 'string' ? keyed.args[0] : parameter.name;
  if (keyed) return { in: KEYED[keyed.name as keyof typeof KEYED], key };
  // tsoa reads any other parameter from the path.
  return path.split(/[^\w:$]|(?=:)/).includes(`:${key}`) ? { in: 'path', key } : { in: 'server' };
}

/** tsoa keeps nothing at run time. Its generator reads the source, and so does this. */
export const tsoa: FrameworkReader = {
  read(method) {
    const route = decoratorOf(method, 'tsoa', ...DECORATORS);
    const controller = decoratorOf(method.class, 'tsoa', 'Route');
    // Its generator looks only at a controller's own body.
    if (!route || !controller || method.inherited) return undefined;
    const addresses = combine(pathsIn(controller.args), pathsIn(route.args), joinPaths).map((path): RouteAddress => ({
      framework: 'tsoa',
      verb: route.name.toUpperCase(),
      path: path.replaceAll(/\{([^}]*)\}/g, ':$1'),
    }));
    return { addresses, bindingOf: (parameter) => bindingOf(parameter, addresses[0]?.path ?? '') };
  },
};
