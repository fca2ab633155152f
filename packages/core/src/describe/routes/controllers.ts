import type { Class } from '../../api/json.js';
import type { Framework } from '../../catalog/route.js';
import type { DecoratorUse, Source } from '../../api/parser.js';
import type { SourceDecorator } from '../source.js';
import { metadataOf } from '../../api/reflection.js';
import { nestRouteOf } from '../../integrations/nest/metadata.js';

const PACKAGES: [RegExp, Framework][] = [
  [/^@nestjs\/common(?:\/|$)/, 'nest'],
  [/^routing-controllers(?:\/|$)/, 'routing-controllers'],
  [/^(?:tsoa|@tsoa\/runtime)(?:\/|$)/, 'tsoa'],
];

const VERBS = /^(?:Get|Post|Put|Patch|Delete|Head|Options|Search|All|Sse)$/;

const CLASS_DECORATORS: Record<Framework, string[]> = {
  nest: ['Controller'],
  'routing-controllers': ['Controller', 'JsonController'],
  tsoa: ['Route'],
};

/** By package, never by name: `@Body` is a different decorator in each. */
function frameworkOfDecorator({ from = '' }: Pick<DecoratorUse, 'from'>): Framework | undefined {
  return PACKAGES.find(([pattern]) => pattern.test(from))?.[1];
}

/** The first of a declaration's decorators that has one of these names in a framework. */
export function decoratorOf(
  { decorators }: Source,
  framework: Framework,
  ...names: string[]
): DecoratorUse | undefined {
  return decorators.find((use) => names.includes(use.name) && frameworkOfDecorator(use) === framework);
}

/** One of the lists in routing-controllers' registry, which all its copies share. */
export function routingControllersRecords<T>(list: 'controllers' | 'actions' | 'params'): T[] {
  type Global = { routingControllersMetadataArgsStorage?: Record<string, T[]> };
  return (globalThis as Global).routingControllersMetadataArgsStorage?.[list] ?? [];
}

/**
 * Whose controller a class is. It needs no plugin, so that taking one away cannot turn a guarded route into a direct
 * call. The run-time metadata also shows a controller that a decorator of the project's own has made.
 */
export function frameworkOf(declared: Source | undefined, running: Class | undefined): Framework | undefined {
  if (metadataOf('__controller__', running)) return 'nest';
  if (routingControllersRecords<{ target: Class }>('controllers').some(({ target }) => target === running)) {
    return 'routing-controllers';
  }
  const frameworks = Object.keys(CLASS_DECORATORS) as Framework[];
  return declared && frameworks.find((framework) => decoratorOf(declared, framework, ...CLASS_DECORATORS[framework]));
}

/** The decorator by which a framework whose routes we cannot read serves a class, and may guard it. */
export function foreignControllerMark({ decorators }: Source): DecoratorUse | undefined {
  const isMark = ({ name, from }: DecoratorUse): boolean =>
    from !== undefined && /^(\w*Controller|controller|Resolver|WebSocketGateway)$/.test(name);
  return decorators.find(isMark);
}

/** Whether a method has a route decorator, in the source or at run time. */
export function showsVerb(method: Source & { name: string }, owner: Class | undefined): boolean {
  if (method.decorators.some((use) => VERBS.test(use.name) && frameworkOfDecorator(use))) return true;
  return owner !== undefined && nestRouteOf(owner, method.name) !== undefined;
}

/** Whether a decorator of the project's own calls a framework's, to make a controller or a route. */
export function wrapsRouting({ decorators }: Source): boolean {
  const calls = (decorators as SourceDecorator[]).flatMap((use) => use.calls ?? []);
  return calls.some((use) => (VERBS.test(use.name) || use.name.endsWith('Controller')) && frameworkOfDecorator(use));
}
