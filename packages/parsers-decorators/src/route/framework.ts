import type { ParameterFacts } from '@class2mcp/core';
import type { RouteFacts, RouteMethod, RouteParameter } from '@class2mcp/core/internal/describe';

/** Reads the routes of one HTTP framework. */
export interface FrameworkReader {
  read(method: RouteMethod): RouteFacts | undefined;
  /** What the framework's own options say of an argument. */
  factsOf?(method: RouteMethod, parameter: RouteParameter): ParameterFacts | undefined;
}

/** Every combination of a controller's paths and a method's. */
export function combine(outer: string[], inner: string[], join: (outer: string, inner: string) => string): string[] {
  return outer.flatMap((start) => inner.map((end) => join(start, end)));
}

/** The paths that a decorator's first argument gives, or none if it is not a constant. */
export function pathsIn(args: unknown[]): string[] {
  const paths = args.length === 0 ? [''] : [args[0]].flat();
  return paths.every((path) => typeof path === 'string') ? paths : [];
}
