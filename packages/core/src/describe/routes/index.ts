import { type Location, ProjectError } from '../../api/errors/problem.js';
import type { Entry } from '../../catalog/catalog.js';
import type { Class } from '../../api/json.js';
import type { Framework, KnownRoute } from '../../catalog/route.js';
import type { InternalMethodInfo } from '../plugins/own-records.js';
import type { SourceClass, SourceMethod } from '../source.js';
import type { Candidate } from '../select/candidates.js';
import type { ClassMethod } from '../select/exposure.js';
import { sourceLineage } from '../select/marks.js';
import type { DescribeState } from '../state.js';
import { clashesOf } from './clashes.js';
import { foreignControllerMark, frameworkOf, showsVerb, wrapsRouting } from './controllers.js';
import type { RouteFacts, RoutePlugin } from './reader.js';
import { type SuppliedParameter, type ServedRoute, serveRoute } from './served-route.js';

export type { SuppliedParameter, ServedRoute };

export interface RouteDescriber {
  /** From the source alone, before its file is run. */
  showsRoutes(declared: SourceClass): boolean;
  /** Called once, before the methods are selected. `scanned` has the classes that were not run, too. */
  read(candidates: Candidate[], scanned: SourceClass[]): Promise<void>;
  isRoute(member: ClassMethod): boolean;
  /** None for a method of a class that is no controller. Throws a `ProjectError` for one that cannot be served. */
  serve(selected: ClassMethod & { kind: Entry['kind']; info: InternalMethodInfo }): ServedRoute | undefined;
  /** Called last, with all the entries. Adds clashes to `state.problems`. */
  known(entries: Entry[]): KnownRoute[];
}

/** The routes of one controller, by method. */
type Controller = Map<string, RouteFacts>;

function noReader({ name, location }: SourceClass, framework: Framework): ProjectError {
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

export function createRouteDescriber(state: DescribeState): RouteDescriber {
  const plugins = state.chains.plugins.map(({ parser }) => parser as RoutePlugin);
  const controllers = new Map<SourceClass, Controller>();
  const locations = new Map<string, Location | undefined>();
  let allScanned: SourceClass[] = [];

  const readController = (declared: SourceClass, owner: Class | undefined): Controller | undefined => {
    const framework = frameworkOf(declared, owner);
    if (!framework) return undefined;
    const reader = plugins.find(({ routes }) => routes?.frameworks.includes(framework))?.routes;
    if (!reader) throw noReader(declared, framework);
    const read = ({ name, decorators, declaredIn }: SourceMethod): RouteFacts | undefined =>
      reader.read({ owner, name, decorators, class: declared, inherited: declaredIn !== declared }, framework);
    const methods = declared.methods().filter((method) => !method.static);
    return new Map(methods.map((method) => [method.name, read(method)!] as const).filter(([, facts]) => facts));
  };

  /** A path that the source does not spell out is known only once its controller has run. */
  const readUnserved = async (declared: SourceClass): Promise<Controller | undefined> => {
    const shown = readController(declared, undefined);
    const isUnspelled = [...(shown?.values() ?? [])].some(({ addresses }) => addresses.length === 0);
    const hasGaps = shown ? isUnspelled || declared.methods().some(wrapsRouting) : showsRoutes(declared);
    const owner = hasGaps && declared.exportName ? await state.source!.importClass(declared) : undefined;
    return owner ? readController(declared, owner) : shown;
  };

  return {
    showsRoutes,
    async read(candidates, scanned) {
      allScanned = scanned;
      for (const { declared, owner } of candidates) {
        const controller = readController(declared, owner);
        if (controller) controllers.set(declared, controller);
      }
      const others = controllers.size > 0 ? scanned.filter((each) => !controllers.has(each) && !each.abstract) : [];
      for (const declared of others) {
        const controller = await readUnserved(declared);
        if (controller) controllers.set(declared, controller);
      }
    },
    isRoute: ({ declared, method }) => !method.static && controllers.get(declared)?.has(method.name) === true,
    serve(selected) {
      const { declared, owner, method, kind, label } = selected;
      const controller = controllers.get(declared);
      const foreign = controller ? undefined : foreignControllerMark(declared);
      if (foreign) {
        const message = `Its class has @${foreign.name} of ${foreign.from}, whose routes cannot be read.`;
        throw notARoute(message, 'Mark a method of a service instead.');
      }
      if (!controller && !showsVerb(method, owner)) return undefined;
      if (!controller) {
        throw notARoute(
          'The method has a route, but its class is not a controller.',
          'If it is the base of one, make it abstract.',
        );
      }
      const facts = method.static ? undefined : controller.get(method.name);
      if (!facts)
        throw notARoute(
          'The method belongs to a controller, but has no route.',
          'Give it a route, or move it to a service.',
        );
      if (kind !== 'tool')
        throw notARoute(`A route can be a tool, but not a ${kind}.`, 'Mark a method of a service instead.');
      locations.set(label, method.location);
      return serveRoute(selected, facts, plugins);
    },
    known(entries) {
      state.problems.push(...clashesOf(entries, allScanned, locations, state));
      return [...controllers].flatMap(([{ name }, controller]) =>
        [...controller].flatMap(([method, { addresses }]) =>
          addresses.map((address) => ({ ...address, label: `${name}.${method}` })),
        ),
      );
    },
  };
}

/** A decorator of the project's own may make it a controller, or give it its routes. */
function showsRoutes(declared: SourceClass): boolean {
  if (sourceLineage(declared).some((each) => frameworkOf(each, undefined) || wrapsRouting(each))) return true;
  return declared.decorators.length > 0 && declared.methods().some((method) => showsVerb(method, undefined));
}
