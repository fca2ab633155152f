import { type JsonSchema, ProjectError, wellFormedJson } from '@class2mcp/core/internal';
import { type CompiledSchema, compileSchema } from '../schema/compile.js';
import { withAllowedNames } from './argument-names.js';
import { looseSchema } from './loose-schema.js';
import { functionName } from './names.js';
import { withoutRefused } from './refused-keywords.js';
import { type FunctionFormat, PROVIDER_RULES, type ProviderRules } from './rules.js';
import { strictBudget, type StrictBudget } from './strict-budget.js';
import { strictSchema } from './strict-schema.js';

/** An MCP tool, as far as a function needs it. */
export interface ToolLike {
  name: string;
  title?: string;
  description?: string;
  inputSchema?: object;
}

type Parameters = { type: 'object'; properties: Record<string, unknown>; required?: string[] } & JsonSchema;
type Named = { name: string; description: string };

/** One function, in each format. */
export interface FunctionOf {
  openai: { type: 'function'; function: Named & { parameters: Parameters; strict: boolean } };
  'openai-responses': Named & { type: 'function'; parameters: Parameters; strict: boolean };
  anthropic: Named & { input_schema: Parameters; strict?: boolean };
  gemini: Named & { parametersJsonSchema: Parameters };
}

const SHAPES: { [F in FunctionFormat]: (named: Named, parameters: Parameters, strict: boolean) => FunctionOf[F] } = {
  openai: (named, parameters, strict) => ({ type: 'function', function: { ...named, parameters, strict } }),
  'openai-responses': (named, parameters, strict) => ({ type: 'function', ...named, parameters, strict }),
  anthropic: (named, parameters, strict) => ({ ...named, input_schema: parameters, ...(strict && { strict }) }),
  gemini: (named, parameters) => ({ ...named, parametersJsonSchema: parameters }),
};

export function rulesOf(format: FunctionFormat): ProviderRules {
  if (Object.hasOwn(PROVIDER_RULES, format)) return PROVIDER_RULES[format];
  throw new ProjectError({
    code: 'unknown-function-format',
    message: `There is no function format "${format}".`,
    fix: `Use one of ${Object.keys(PROVIDER_RULES).join(', ')}.`,
  });
}

/** `budget` is absent outside strict mode. */
export function buildFunction<F extends FunctionFormat>(
  format: F,
  named: Named,
  compiled: CompiledSchema,
  budget: StrictBudget | undefined,
): FunctionOf[F] {
  const rules = rulesOf(format);
  const strict = budget && rules.strict && strictSchema(compiled, rules.strict).schema;
  const exact = strict && budget.take(strict) ? strict : undefined;
  const schema = exact ?? withoutRefused(looseSchema(compiled), rules);
  const parameters = rules.argumentName ? withAllowedNames(schema, rules.argumentName) : schema;
  const built = SHAPES[format](named, parameters as Parameters, exact !== undefined);
  // Half of a surrogate pair, in any text, makes the whole request invalid JSON to a provider.
  const json = JSON.stringify(built);
  const mended = wellFormedJson(json);
  return mended === json ? built : (JSON.parse(mended) as FunctionOf[F]);
}

/**
 * One MCP tool as a provider's function. A tool that strict mode would cripple, such as one that takes a free-form
 * object, is left out of strict mode.
 *
 * @example
 * ```ts
 * toFunction(tool, 'openai', { serverId: 'weather', strict: true });
 * ```
 */
export function toFunction<F extends FunctionFormat>(
  tool: ToolLike,
  format: F,
  { serverId, strict = false }: { serverId?: string; strict?: boolean } = {},
): FunctionOf[F] {
  const named = { name: functionName(tool.name, serverId), description: tool.description ?? tool.title ?? '' };
  const budget = strict ? strictBudget(rulesOf(format)) : undefined;
  return structuredClone(buildFunction(format, named, compileSchema(tool.inputSchema ?? {}), budget));
}
