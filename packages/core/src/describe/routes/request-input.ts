import type { RouteInput } from '../../api/controllers.js';
import { ProjectError } from '../../api/errors/problem.js';
import type { RoutePlace, Style } from '../../catalog/route-call.js';
import type { SourceParameter, SourceType } from '../source.js';
import type { DocumentedInput } from './route-hooks.js';

/** A part of the request that the model supplies. One that no parameter of the method stands for has no `index`. */
export interface RequestInput {
  source: SourceParameter;
  index?: number;
  /** Replaces the type of `source`. */
  schema?: RouteInput['schema'];
  place: RoutePlace;
  style?: Style;
  documented?: DocumentedInput;
}

export function unsupportedRoute(refusal: string): ProjectError {
  const fix = 'Leave it out with `exclude` or @McpIgnore(). It stays a REST route.';
  return new ProjectError({
    code: 'unsupported-route',
    message: `This route ${refusal}, so no tool can stand for it.`,
    fix,
  });
}

/** An input that no parameter stands for. */
export function addedInput(
  place: RoutePlace,
  type: SourceType,
  optional: boolean,
  documented?: DocumentedInput,
): RequestInput {
  return { source: { name: place.key ?? place.in, type, optional, decorators: [] }, place, documented };
}
