import type { ControllerInfo, MethodFacts, MethodInfo, Parser } from '@class2mcp/core';
import type { InternalControllerReader } from '@class2mcp/core/internal/describe';
import nest from '../nest/routes.js';
import routingControllers from '../routing-controllers/routes.js';
import tsoa from '../tsoa/routes.js';
import type { FrameworkReader } from './framework.js';
import { parseRouteParameter } from './parameter.js';

/** Each is loaded only for a project that has its library, whose runtime says which classes are its controllers. */
const OPTIONAL_READERS: Record<string, () => Promise<{ default: FrameworkReader }>> = {
  inversify: () => import('../inversify/routes.js'),
  loopback: () => import('../loopback/routes.js'),
  tsed: () => import('../tsed/routes.js'),
};

const readers = new Map<string, FrameworkReader & Pick<InternalControllerReader, 'claims'>>(
  Object.entries({ nest, routingControllers, tsoa }),
);

const readerOf = (controller: ControllerInfo): FrameworkReader | undefined =>
  [...readers.values()].find((reader) => reader.claims(controller));

const controllers: InternalControllerReader = {
  async prepare(runtimes) {
    for (const { id, runtime } of runtimes) {
      const loaded = await OPTIONAL_READERS[id]?.();
      if (loaded) readers.set(id, { ...loaded.default, claims: runtime.claims! });
    }
  },
  claims: (controller) => readerOf(controller) !== undefined,
  routes: (controller) => readerOf(controller)!.routes(controller),
  mayMove: (controller, project) => readerOf(controller)!.mayMove?.(controller, project) ?? false,
};

const READS = { readOnlyHint: true };
/** What HTTP promises of each verb. It promises nothing of a POST or a PATCH. */
const HINTS: Record<string, MethodFacts['annotations']> = {
  GET: READS,
  HEAD: READS,
  OPTIONS: READS,
  SEARCH: READS,
  QUERY: READS,
  PUT: { readOnlyHint: false, idempotentHint: true },
  DELETE: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
};

function wordsOf(name: string): string {
  const spaced = name.replaceAll(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z](?!s\b)[a-z])|[_$]+/g, ' ').trim();
  return spaced.replaceAll(/\b[A-Z](?![A-Z])/g, (letter) => letter.toLowerCase());
}

/** Many routes share a method name, so it says whose method this is: `Users: find one (GET /users/:id).` */
function describe({ owner, name }: MethodInfo, verb: string, path: string): string {
  const subject = wordsOf(owner.name.replace(/Controller$/, ''));
  const text = `${subject && `${subject}: `}${wordsOf(name)} (${verb} ${path}).`;
  return text[0]!.toUpperCase() + text.slice(1);
}

/** Reads the controllers of the built-in frameworks, and words the tool of any framework's route. */
const route: Parser = {
  controllers,
  parseDescription(method) {
    if (!method.route) return undefined;
    const { verb, path } = method.route;
    const { wording = [], hidden } =
      [...readers.values()].map((reader) => reader.documentationOf?.(method)).find(Boolean) ?? {};
    const description = wording.filter((text) => typeof text === 'string' && text.trim()).join('\n\n');
    return {
      description: description || describe(method, verb, String(path)),
      annotations: HINTS[verb] ?? { readOnlyHint: false },
      exposed: hidden ? false : undefined,
    };
  },
  parseParameter: parseRouteParameter,
};

export default route;
