import type { RouteInput } from '../../api/controllers.js';
import type { Parameter } from '../../catalog/parameter.js';
import type { RouteCall } from '../../catalog/route-call.js';
import { dereference, type Field, type ObjectShape, type Shape } from '../../catalog/shape.js';
import type { SourceParameter } from '../source.js';
import type { DescribeState } from '../state.js';
import type { Shapes } from '../types/shapes.js';
import { argumentsOfRoute, type DescribedInput } from './arguments.js';
import { callDetails } from './call-details.js';
import { type DocumentedKey, withDocumentedKeys } from './documented-keys.js';
import { headerArgumentProblems } from './header-arguments.js';
import { planRoute, type RouteMethod, type RoutePlan } from './plan.js';
import { unsupportedRoute } from './request-input.js';
import { requiredRules } from './required.js';
import type { InputHooks } from './route-hooks.js';
import type { RoutedMethod } from './routed-method.js';

/** A parameter that the model supplies. One that no parameter of the method stands for has no `index`. */
export interface SuppliedParameter {
  source: SourceParameter;
  index?: number;
  /** Replaces the type of `source`. */
  schema?: RouteInput['schema'];
}

/** Such a parameter once the chains have spoken. */
export interface DescribedParameter extends SuppliedParameter {
  field: Field;
  /** `@McpArg({ name })` keeps it nested. */
  named: boolean;
}

/** A selected method that is a route. */
export interface ServedRoute {
  /** The parameters to describe. No other parameter's type is read. */
  parameters(): SuppliedParameter[];
  /**
   * `described` lacks the optional parameters that cannot travel or that a parser keeps out. With the tool's own
   * `input` it is empty. Throws a `ProjectError` if the route cannot be served.
   */
  assemble(
    described: DescribedParameter[],
    types: (ObjectShape | Shape)[],
    shapes: Shapes,
  ): { parameters: Parameter[]; route: RouteCall };
}

/** The styles that the documentation gives the properties of a query's DTO. */
function propertyStyles(inputs: DescribedInput[], shapes: Shapes, { chains }: DescribeState): RoutePlan['styles'] {
  const objects = inputs
    .filter(({ place }) => place.in === 'query' && place.key === undefined)
    .map(({ field }) => dereference(field.shape, shapes.types));
  return objects
    .flatMap((object) => (object.kind === 'object' ? object.fields : []))
    .flatMap((field) => {
      const info = shapes.infos.get(field);
      const style = info && chains.plugins.map(({ parser }) => (parser as InputHooks).styleOf?.(info)).find(Boolean);
      return style ? { in: 'query' as const, key: field.sentAs ?? field.name, style } : [];
    });
}

function loosen({ field, place }: DescribedInput, isPartial: boolean, shapes: Shapes, { chains }: DescribeState): void {
  const rules = requiredRules(shapes, chains.parameter);
  if (place.in === 'body' && isPartial) {
    field.shape = rules.partial(field.shape);
    if (place.key !== undefined) field.required = false;
  } else if (place.in === 'body' || place.in === 'query') field.shape = rules.asDemanded(field.shape);
}

function document(
  { field, place }: DescribedInput,
  all: DocumentedKey[],
  shapes: Shapes,
  { chains }: DescribeState,
): void {
  if (place.key !== undefined) return;
  const keys = all.filter((said) => said.in === place.in && chains.parameter.some(({ id }) => id === said.by));
  field.shape = withDocumentedKeys(field.shape, keys, shapes, chains.parameter);
}

/** Throws a `ProjectError` if the framework says that no tool can stand for the route. */
export function serveRoute(selected: RouteMethod, routes: RoutedMethod, state: DescribeState): ServedRoute {
  if (routes.refusal) throw unsupportedRoute(routes.refusal);
  state.problems.push(...headerArgumentProblems(state.options));
  const { method, label, swept } = selected;
  const { input: ownInput, partial = false } = selected.record.mcpTool ?? {};
  // Not at once: the signatures of all the selected methods are read in one batch.
  let planned: RoutePlan | undefined;
  const plan = (): RoutePlan => (planned ??= planRoute(selected, routes, state));
  return {
    parameters: () => plan().inputs.map(({ source, index, schema }) => ({ source, index, schema })),
    assemble(described, types, shapes) {
      const { address, inputs, documented, mediaType, warnings } = plan();
      const placed = described.map((each) => ({ ...inputs.find(({ source }) => source === each.source)!, ...each }));
      const styles = [...plan().styles, ...propertyStyles(placed, shapes, state)];
      for (const input of placed) {
        loosen(input, partial, shapes, state);
        document(input, documented, shapes, state);
      }
      const parameters: Parameter[] = ownInput ? [{ from: 'input' }] : argumentsOfRoute(placed, address, types);
      state.warnings.push(...warnings.map((warning) => ({ ...warning, subject: label, location: method.location })));
      const route: RouteCall = {
        ...address,
        ...callDetails(address, inputs, method.signature().result, ownInput !== undefined),
        ...(styles.length > 0 && { styles }),
        ...(mediaType && { mediaType }),
        ...(swept && { swept }),
      };
      return { parameters, route };
    },
  };
}
