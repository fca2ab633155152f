import type { JsonSchema, ParameterInfo } from '@class2mcp/core';
import {
  fillsItself,
  type InputHooks,
  isCondition,
  type PropertyInfo,
  readClassRules,
  refusesUndefined,
  type RestatingParser,
  type Rule,
  withKeywords,
} from '@class2mcp/core/internal/describe';
import { storageOf } from '../class-transformer/storage.js';
import { rulesOf } from './registry.js';
import { itemsOf, keywordsOf, membersOf } from './rule-keywords.js';

function schemaOf(all: Rule[], declared: JsonSchema): JsonSchema {
  // Behind a route, the application chooses the groups.
  const rules = all.filter(({ kind, conditional, grouped }) => kind === 'built-in' && !conditional && !grouped);
  const optional = all.some(({ kind }) => kind === 'optional');
  const types = membersOf(declared).map(({ type }) => type);
  // On a value that is no collection, a rule with `each` checks the value itself.
  const isScalar = types.every((type) => type !== undefined && type !== 'array' && type !== 'object');
  const ofValue = rules.filter(({ each }) => isScalar || !each);
  const ofItems = types.includes('array') ? rules.filter(({ each }) => each) : [];
  const items = keywordsOf(ofItems, itemsOf(declared), false);
  return withKeywords(keywordsOf(ofValue, declared, optional), Object.keys(items).length > 0 ? { items } : undefined);
}

const rulesFor = ({ kind, direction, owner, name }: ParameterInfo): Rule[] =>
  kind === 'property' && direction === 'input' && owner ? rulesOf(owner, name) : [];

/** Whether the class gives a property a value when none is sent: by an initialiser, or by an exposed transform. */
function isFilled({ owner, name, optional }: PropertyInfo): boolean {
  const storage = storageOf(owner!);
  const rules = storage && readClassRules(storage, owner!, 'input');
  return (
    Boolean(rules?.exposed.includes(name) && rules.property(name).transform) ||
    (!!optional && fillsItself(owner!, name))
  );
}

/** Publishes the rules that always hold and that JSON Schema can state. Enforcing them is not a parser's work. */
const parser: RestatingParser & InputHooks = {
  restates: 'validation',
  parseParameter(parameter: PropertyInfo) {
    const rules = rulesFor(parameter);
    if (rules.length === 0) return undefined;
    if (rules.some(({ kind }) => kind === 'condition')) return { required: false };
    const schema = schemaOf(rules, parameter.schema);
    const isDemanded = parameter.ofInstance && refusesUndefined(rules) && !isFilled(parameter);
    return {
      required: rules.some(isCondition) ? false : isDemanded || undefined,
      schema: Object.keys(schema).length > 0 ? schema : undefined,
    };
  },
  demands(property) {
    const rules = rulesFor(property);
    if (rules.length === 0) return undefined;
    const always = rules.filter(({ grouped }) => !grouped);
    const mayRefuse = always.some(({ kind, conditional }) => kind === 'custom' && !conditional);
    return !rules.some(isCondition) && (mayRefuse || refusesUndefined(always)) && !isFilled(property);
  },
};

export default parser;
