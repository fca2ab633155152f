import type { ControllerInfo } from '../../api/controllers.js';
import { ProjectError } from '../../api/errors/problem.js';
import type { Class } from '../../api/json.js';
import type { Entry, NamedRuntime } from '../../catalog/catalog.js';
import type { KnownRoute } from '../../catalog/route.js';
import { loadRuntimes } from '../../catalog/runtimes.js';
import { findIntegrations } from '../libraries.js';
import type { InternalMethodInfo } from '../plugins/own-records.js';
import type { SourceClass, SourceMethod } from '../source.js';
import type { Candidate, ClassMethod } from '../select/class-method.js';
import { isOurs, sourceLineage } from '../select/marks.js';
import type { DescribeState } from '../state.js';
import { clashesOf, type PlacedRoute } from './clashes.js';
import { claimantOf, type Controller, controllerInfo, readController, readerOf, unfolded } from './controllers.js';
import { generatedMethod } from './generated.js';
import type { RoutedMethod } from './routed-method.js';
import { type SuppliedParameter, type ServedRoute, serveRoute } from './served-route.js';

export type { SuppliedParameter, ServedRoute };

export interface RouteDescriber {
  /** The ids of the integrations that only some projects need, and this one does. */
  integrations: string[];
  /** Called first. */
  prepare(): Promise<void>;
  /** Whether an object among `services` is a container, and so has nothing to serve itself. */
  isContainer(this: void, service: object): boolean;
  /** From the source alone, before its file is run. */
  showsRoutes(declared: SourceClass): boolean;
  /** Called once, before the methods are selected. `scanned` has the classes that were not run, too. */
  read(candidates: Candidate[], scanned: SourceClass[]): Promise<void>;
  /** The methods of a controller's routes that are not in its source. */
  generatedIn(declared: SourceClass): SourceMethod[];
  routedOf(member: ClassMethod): RoutedMethod | undefined;
  /** None for a method of a class that is no controller. Throws a `ProjectError` for one that cannot be served. */
  serve(selected: ClassMethod & { kind: Entry['kind']; info: InternalMethodInfo }): ServedRoute | undefined;
  /** Called last, with all the entries. Adds clashes to `state.problems`. */
  known(entries: Entry[]): KnownRoute[];
}

function noReader({ name, location }: SourceClass, framework: string): ProjectError {
  return new ProjectError({
    code: 'no-route-reader',
    location,
    subject: name,
    message: `This is a ${framework} controller, and no plugin can read its routes.`,
    fix: 'Install @class2mcp/parsers-decorators. A controller is only ever called through its routes.',
  });
}

function notARoute(message: string, fix: string): ProjectError {
  return new ProjectError({ code: 'not-a-route', message: `${message} A direct call would skip the guards.`, fix });
}

function hasOthersDecorators(declared: SourceClass): boolean {
  return [...sourceLineage(declared), ...declared.methods()].some(({ decorators }) =>
    decorators.some((use) => !(use.from && isOurs(use))),
  );
}

export function createRouteDescriber(state: DescribeState): RouteDescriber {
  const plugins = state.chains.plugins.filter(({ parser }) => parser.controllers);
  const controllers = new Map<SourceClass, Controller>();
  const generated = new Map<SourceClass, SourceMethod[]>();
  const placed = new Map<string, PlacedRoute>();
  let allScanned: SourceClass[] = [];

  // These know a controller with no parser installed, so that taking one away cannot turn a route into a direct call.
  let builtIn: NamedRuntime[] = [];
  const integrations = findIntegrations([state.root, ...(state.options.scan ?? [])]);
  const holder = { libraries: {}, data: { integrations } };
  const loadBuiltIn = async (): Promise<unknown> => (builtIn = await loadRuntimes(holder, { frameworks: true }));
  const frameworkOf = (info: ControllerInfo): string | undefined =>
    builtIn.find(({ runtime }) => runtime.claims?.(info))?.id;
  const hasRoute = (method: ControllerInfo['methods'][number], owner?: Class): boolean =>
    builtIn.some(({ runtime }) => runtime.hasRoute?.(method, owner));
  /** Whether a decorator of the project's own, on the class or on a method, makes a route. */
  const wrapsRoutes = (info: ControllerInfo): boolean =>
    [{ ...info, name: '', inherited: false }, ...info.methods].some((each) => hasRoute(unfolded(each)));

  const showsRoutes = (declared: SourceClass): boolean =>
    sourceLineage(declared).some((each) => {
      const info = controllerInfo(each);
      const views = info.decorators.some((use) => use.calls?.length) ? [info, unfolded(info)] : [info];
      if (views.some((view) => claimantOf(plugins, each, view) ?? frameworkOf(view))) return true;
      return info.decorators.length > 0 && (info.methods.some((method) => hasRoute(method)) || wrapsRoutes(info));
    });

  const read = (declared: SourceClass, owner: Class | undefined): Controller | undefined => {
    const info = controllerInfo(declared, owner);
    const plugin =
      claimantOf(plugins, declared, info) ?? (owner && claimantOf(plugins, declared, { ...info, owner: undefined }));
    return plugin && readController(plugin, declared, info);
  };

  /** Its routes must not be reached by another's arguments. Its file is run only if the source does not spell them out. */
  const readUnserved = async (declared: SourceClass): Promise<Controller | undefined> => {
    const shown = read(declared, undefined);
    const isSpelled = shown?.methods && [...shown.methods.values()].every(({ addresses }) => addresses.length > 0);
    const hasGaps = shown ? !isSpelled || wrapsRoutes(shown.info) : showsRoutes(declared);
    const owner = hasGaps && declared.exportName ? await state.source!.importClass(declared) : undefined;
    return owner ? read(declared, owner) : shown;
  };

  const readServed = async (candidate: Candidate): Promise<void> => {
    const { declared, owner } = candidate;
    const controller = read(declared, owner);
    if (controller || !state.source || hasOthersDecorators(declared)) await loadBuiltIn();
    if (!controller) {
      const framework = frameworkOf(controllerInfo(declared, owner));
      if (framework) throw noReader(declared, framework);
      return;
    }
    controllers.set(declared, controller);
    const written = new Set(controller.info.methods.map(({ name }) => name));
    const made: SourceMethod[] = [];
    // Without the source, every unmarked method would seem to be generated.
    for (const [name, routed] of state.source ? controller.methods! : []) {
      if (!written.has(name)) made.push(await generatedMethod(candidate, routed, state.source!));
    }
    generated.set(declared, made);
  };

  const routedOf: RouteDescriber['routedOf'] = ({ declared, method }) =>
    method.static ? undefined : controllers.get(declared)?.methods?.get(method.name);

  return {
    integrations,
    async prepare() {
      builtIn = await loadRuntimes(holder, { frameworks: state.options.expose === 'routes' });
      for (const plugin of plugins) await readerOf(plugin).prepare?.(builtIn);
    },
    isContainer: (service) => builtIn.some(({ runtime }) => runtime.adopt?.(service)),
    showsRoutes,
    async read(candidates, scanned) {
      allScanned = scanned;
      for (const candidate of candidates) await readServed(candidate);
      const others = controllers.size > 0 ? scanned.filter((each) => !controllers.has(each) && !each.abstract) : [];
      for (const declared of others) {
        const controller = await readUnserved(declared);
        if (controller) controllers.set(declared, controller);
      }
    },
    generatedIn: (declared) => generated.get(declared) ?? [],
    routedOf,
    serve(selected) {
      const { declared, owner, method, kind, label } = selected;
      const controller = controllers.get(declared);
      if (!controller) {
        if (!hasRoute({ name: method.name, decorators: method.decorators, inherited: false }, owner)) return undefined;
        throw notARoute(
          'The method has a route, but its class is not a controller.',
          'If it is the base of one, make it abstract.',
        );
      }
      const routed = routedOf(selected);
      if (!routed)
        throw notARoute(
          'The method belongs to a controller, but has no route.',
          'Give it a route, or move it to a service.',
        );
      if (kind !== 'tool')
        throw notARoute(`A route can be a tool, but not a ${kind}.`, 'Mark a method of a service instead.');
      placed.set(label, { location: method.location, controller });
      return serveRoute(selected, routed, state);
    },
    known(entries) {
      state.problems.push(...clashesOf(entries, allScanned, placed, state));
      return [...controllers].flatMap(([{ name }, { methods = [] }]) =>
        [...methods].flatMap(([method, { addresses }]) =>
          addresses.map((address) => ({ ...address, label: `${name}.${method}` })),
        ),
      );
    },
  };
}
