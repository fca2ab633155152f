import type { ControllerInfo, MethodInfo } from '@class2mcp/core';
import type { InternalControllerReader, InternalRoute } from '@class2mcp/core/internal/describe';

/** Reads the routes of one HTTP framework. */
export interface FrameworkReader extends Pick<InternalControllerReader, 'routes' | 'mayMove'> {
  /** For a framework that has API documentation of its own: the summary and description of one of its routes. */
  documentationOf?(method: MethodInfo): { wording: unknown[]; hidden: boolean } | undefined;
}

export type ControllerMethod = ControllerInfo['methods'][number];

/** Every combination of a controller's paths and a method's. */
export function combine(outer: string[], inner: string[], join: (outer: string, inner: string) => string): string[] {
  return outer.flatMap((start) => inner.map((end) => join(start, end)));
}

/** The paths that a decorator's first argument gives, or none if it is not a constant. */
export function pathsIn(args: unknown[]): string[] {
  const paths = args.length === 0 ? [''] : [args[0]].flat();
  return paths.every((path) => typeof path === 'string') ? paths : [];
}

/** A route for each of the paths that the source spells out, or else one that says that it spells none. */
export function routesAt(paths: string[], route: Omit<InternalRoute, 'path'>): InternalRoute[] {
  return paths.length > 0 ? paths.map((path) => ({ ...route, path })) : [{ ...route, path: '', hasNoPath: true }];
}
