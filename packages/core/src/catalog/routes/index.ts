import type { Entry, Parameter } from '../../model/catalog.js';
import type { KnownRoute, RouteCall } from '../../model/route.js';
import type { Field, ObjectShape, Shape } from '../../model/shape.js';
import type { Answers } from '../../parsers/chain.js';
import type { InternalMethodInfo } from '../../parsers/own-records.js';
import type { SourceClass, SourceParameter } from '../../parsers/source.js';
import type { Candidate } from '../candidates.js';
import type { Member } from '../exposure.js';
import type { Work } from '../work.js';

/** A parameter that the model supplies. One that no parameter of the method stands for has no `index`. */
export interface RouteParameter {
  source: SourceParameter;
  index?: number;
}

/** Such a parameter once the chains have spoken. */
export interface DescribedParameter extends RouteParameter {
  field: Field;
  answers: Answers;
  /** `@McpArg({ name })` keeps it nested. */
  named: boolean;
}

/** A selected method that is a route. Both functions throw a `ProjectError` if it cannot be served. */
export interface ServedRoute {
  /** The parameters to describe. No other parameter's type is read. */
  parameters(declared: SourceParameter[]): RouteParameter[];
  /**
   * `described` lacks the optional parameters that cannot travel or that a parser keeps out. With the tool's own
   * `input` it is empty, and the entry's parameters are `[{ from: 'input' }]` whatever this returns.
   */
  assemble(
    described: DescribedParameter[],
    types: (ObjectShape | Shape)[],
    /** The return type's shape, made on demand. `any` if it cannot be described. */
    result: () => Shape,
  ): { parameters: Parameter[]; route: RouteCall };
}

export interface RouteDescriber {
  /** From the source alone, before its file is run. */
  showsRoutes(declared: SourceClass): boolean;
  /** Called once, before the methods are selected. `scanned` has the classes that were not run, too. */
  read(candidates: Candidate[], scanned: SourceClass[]): Promise<void>;
  isRoute(member: Member): boolean;
  /** None for a method of a class that is no controller. Throws a `ProjectError` for one that cannot be served. */
  serve(selected: Member & { kind: Entry['kind']; info: InternalMethodInfo }): ServedRoute | undefined;
  /** Called last, with all the entries. Adds clashes to `work.problems`. */
  known(entries: Entry[]): KnownRoute[];
}

export function createRouteDescriber(_work: Work): RouteDescriber {
  return {
    showsRoutes: () => false,
    read: async () => {},
    isRoute: () => false,
    serve: () => undefined,
    known: () => [],
  };
}
