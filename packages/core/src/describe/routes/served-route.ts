import type { Parameter } from '../../catalog/parameter.js';
import type { RouteAddress } from '../../catalog/route.js';
import type { RouteCall } from '../../catalog/route-call.js';
import type { Field, ObjectShape, Shape } from '../../catalog/shape.js';
import type { InternalMethodInfo } from '../plugins/own-records.js';
import type { SourceParameter } from '../source.js';
import type { ClassMethod } from '../select/exposure.js';
import { argumentsOfRoute } from './arguments.js';
import { callOf } from './call-details.js';
import { allInputs, chooseAddress, declaredInputs, type RequestInput, unsupportedRoute } from './inputs.js';
import type { RouteFacts, RoutePlugin } from './reader.js';

/** A parameter that the model supplies. One that no parameter of the method stands for has no `index`. */
export interface SuppliedParameter {
  source: SourceParameter;
  index?: number;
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
  ): { parameters: Parameter[]; route: RouteCall };
}

interface Plan {
  address: RouteAddress;
  inputs: RequestInput[];
}

export function serveRoute(
  { method, record, info }: ClassMethod & { info: InternalMethodInfo },
  facts: RouteFacts,
  plugins: RoutePlugin[],
): ServedRoute {
  if (facts.refusal) throw unsupportedRoute(facts.refusal);
  const hasInput = record.mcpTool?.input !== undefined;
  // Not at once: the signatures of all the selected methods are read in one batch.
  let planned: Plan | undefined;
  const plan = (): Plan => {
    const declared = declaredInputs(method.signature().parameters, facts);
    const address = chooseAddress(facts, declared);
    const documented = plugins.flatMap((plugin) => plugin.documentedInputs?.(info) ?? []);
    return { address, inputs: allInputs(declared, address, documented) };
  };
  return {
    parameters: () => (planned ??= plan()).inputs.map(({ source, index }) => ({ source, index })),
    assemble(described, types) {
      const { address, inputs } = (planned ??= plan());
      const placed = described.map((each) => ({ ...inputs.find(({ source }) => source === each.source)!, ...each }));
      return {
        parameters: hasInput ? [{ from: 'input' }] : argumentsOfRoute(placed, address, types),
        route: callOf(address, inputs, method.signature().result, hasInput),
      };
    },
  };
}
