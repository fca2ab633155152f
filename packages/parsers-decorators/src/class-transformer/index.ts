import { type DecoratorUse, type JsonSchema, type ParameterFacts, type ParameterInfo } from '@class2mcp/core';
import type { InternalParameterInfo } from '@class2mcp/core/internal';
import { readClassRules, type RestatingParser } from '@class2mcp/core/internal/describe';
import { storageOf } from './storage.js';

interface Options {
  name?: string;
  groups?: string[];
  toClassOnly?: boolean;
  toPlainOnly?: boolean;
}

const SCHEMA_OF_TYPE = new Map<unknown, JsonSchema>([
  [String, { type: 'string' }],
  [Number, { type: 'number' }],
  [Boolean, { type: 'boolean' }],
]);

function fromRegistry(parameter: ParameterInfo): ParameterFacts | undefined {
  const { owner, name: key, direction } = parameter;
  const storage = owner && storageOf(owner);
  if (!storage) return undefined;
  const { excluded, name, type } = readClassRules(storage, owner, direction).property(key);
  if (excluded) return { exposed: false };
  // On `any`, the value may be an array of that type too.
  const named = direction === 'input' ? type?.classes()[0] : undefined;
  const items = SCHEMA_OF_TYPE.get(named);
  const isUntypedList = items && JSON.stringify(parameter.schema.items) === '{}';
  return { name, schema: isUntypedList ? { items } : undefined };
}

function optionsOf(decorators: DecoratorUse[] = [], name: string): Options | undefined {
  const use = decorators.find((one) => one.name === name && one.from === 'class-transformer');
  return use && ((use.args[0] ?? {}) as Options);
}

/** For a class that cannot be reached, the source alone tells. */
function fromSource({ decorators, direction, class: holder }: InternalParameterInfo): ParameterFacts | undefined {
  const applies = (options: Options | undefined): boolean => {
    if (!options) return false;
    const { toClassOnly = false, toPlainOnly = false } = options;
    return toClassOnly === toPlainOnly || toClassOnly === (direction === 'input');
  };
  const expose = optionsOf(decorators, 'Expose');
  const onlyExposed = optionsOf(holder?.decorators, 'Exclude') && !optionsOf(holder?.decorators, 'Expose');
  if (applies(optionsOf(decorators, 'Exclude')) || expose?.groups?.length || (onlyExposed && !applies(expose))) {
    return { exposed: false };
  }
  return expose && { name: expose.name };
}

/** Reads `@Expose({ name })`, `@Exclude` and `@Type`. Running transforms is not a parser's work. */
const parser: RestatingParser = {
  restates: 'conversion',
  parseParameter: (parameter) =>
    parameter.kind === 'property' ? (fromRegistry(parameter) ?? fromSource(parameter)) : undefined,
};

export default parser;
