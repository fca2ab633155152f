import { isRecord, type JsonSchema } from '../api/json.js';
import { type Field, mustBeGiven, type ObjectShape, type TypeTable } from '../catalog/shape.js';
import type { SchemaCheck, SchemaCompiler } from './json-schema.js';
import { leafType } from './leaves.js';
import { splitKeywords } from './merge-keywords.js';
import { compilePattern, type Pattern } from './patterns.js';
import { type AnyShape, asRecord, membersOf } from './type-graph.js';
import { unionOf } from './union-member.js';
import { asValidatorReads, withoutTextRules } from './validator-keywords.js';

/** What one call has worked out already, by the union that asked and then by value. */
export class Memo {
  #answers: Map<object, Map<unknown, unknown>> | undefined;

  /** Without it, nested unions whose members look alike would take time exponential in the value's depth. */
  once<T>(asker: object, value: unknown, work: () => T): T {
    const answers = remember((this.#answers ??= new Map()), asker, () => new Map());
    return remember(answers, value, work) as T;
  }
}

export function remember<K, V>(cache: Map<K, V>, key: K, make: () => V): V {
  const known = cache.get(key);
  if (known !== undefined || cache.has(key)) return known as V;
  const made = make();
  cache.set(key, made);
  return made;
}

export type Test = (value: unknown, memo: Memo) => boolean;

/** Checks JSON against shapes. Each shape's test is made once, when a value first reaches it. */
export interface Checker {
  types: TypeTable;
  test(shape: AnyShape): Test;
  /** The field's type and its keywords. */
  testField(field: Field): Test;
  keywordsOf(field: Field): SchemaCheck | undefined;
  /** The same, but none for a field whose keywords wait for its transform. */
  keywordsNow(field: Field): SchemaCheck | undefined;
  fieldsOf(object: ObjectShape): Map<string, Field>;
  /** Whether a key that is no field may be there. */
  takesKey(object: ObjectShape, key: string): boolean;
  /** Must come before any test of a field that `hasRules`. */
  useCompiler(compiler: SchemaCompiler): void;
}

function rulesOf(field: Field, types: TypeTable): JsonSchema {
  const { rules } = splitKeywords(field.schema);
  // A Date's own check is the exact one, and takes a plain date too.
  const isDate = rules.format === 'date-time' && membersOf(field.shape, types).some(({ kind }) => kind === 'date');
  if (isDate) delete rules.format;
  if (field.approximate) return withoutTextRules(rules);
  return field.validated ? asValidatorReads(rules) : rules;
}

/** Whether a field has keywords to enforce beyond its type. */
export const hasRules = (field: Field, types: TypeTable): boolean =>
  field.schema !== undefined && Object.keys(rulesOf(field, types)).length > 0;

export function createChecker(types: TypeTable, isDeferred: (field: Field) => boolean = () => false): Checker {
  const tests = new Map<AnyShape | Field, Test>();
  const keywords = new Map<Field, SchemaCheck | undefined>();
  const fields = new Map<ObjectShape, Map<string, Field>>();
  const patterns = new Map<string, Pattern>();
  let compile: SchemaCompiler | undefined;

  const fieldsOf: Checker['fieldsOf'] = (object) =>
    remember(fields, object, () => new Map(object.fields.map((field) => [field.name, field])));

  const keywordsOf: Checker['keywordsOf'] = (field) =>
    remember(keywords, field, (): SchemaCheck | undefined => {
      if (!hasRules(field, types)) return undefined;
      const rules = compile!(rulesOf(field, types));
      if (!membersOf(field.shape, types).some(({ kind }) => kind === 'null')) return rules;
      return {
        test: (value) => value === null || rules.test(value),
        issues: (value, path) => (value === null ? [] : rules.issues(value, path)),
      };
    });

  const keywordsNow: Checker['keywordsNow'] = (field) => (isDeferred(field) ? undefined : keywordsOf(field));

  const takesKey: Checker['takesKey'] = ({ rest, restKeys, hidden, fields: declared }, key) => {
    if (!rest || hidden?.includes(key) || declared.some((field) => field.key === key)) return false;
    return restKeys === undefined || remember(patterns, restKeys, () => compilePattern(restKeys)).test(key);
  };

  const testField: Checker['testField'] = (field) =>
    remember(tests, field, () => {
      const [typed, rules] = [test(field.shape), keywordsNow(field)];
      return rules ? (value, memo) => typed(value, memo) && rules.test(value) : typed;
    });

  const planObject = (shape: ObjectShape): Test => {
    const known = new Map(
      shape.fields.map((field) => [field.name, { fits: testField(field), counts: mustBeGiven(field) }]),
    );
    const required = shape.fields.filter(mustBeGiven).length;
    const rest = shape.rest && test(shape.rest);
    return (value, memo) => {
      if (!isRecord(value)) return false;
      let present = 0;
      for (const key of Object.keys(value)) {
        const item = value[key];
        if (item === undefined) continue;
        const own = known.get(key);
        if (!(own ? own.fits(item, memo) : takesKey(shape, key) && rest!(item, memo))) return false;
        if (own?.counts) present++;
      }
      return present === required;
    };
  };

  const planUnion = (shape: AnyShape): Test => {
    const union = unionOf(shape, types);
    const each = new Map(union.members.map((member) => [member, test(member)]));
    const any: Test = (value, memo) => union.possible(value).some((member) => each.get(member)!(value, memo));
    if (!union.isAmbiguous) return any;
    return (value, memo) =>
      typeof value === 'object' ? memo.once(shape, value, () => any(value, memo)) : any(value, memo);
  };

  const plan = (shape: AnyShape): Test => {
    switch (shape.kind) {
      case 'array':
      case 'set': {
        const fits = test(shape.items);
        return (value, memo) => Array.isArray(value) && value.every((item) => fits(item, memo));
      }
      case 'map':
        return planObject(asRecord(shape));
      case 'tuple': {
        const [items, rest] = [shape.items.map(test), shape.rest && test(shape.rest)];
        return (value, memo) =>
          Array.isArray(value) &&
          value.length >= shape.required &&
          value.every((item, index) => (items[index] ?? rest)?.(item, memo));
      }
      case 'union':
        return lazily(() => planUnion(shape));
      case 'object':
        return lazily(() => planObject(shape));
      case 'ref':
        return lazily(() => test(types[shape.id]!));
      default:
        return leafType(shape).test(shape);
    }
  };

  const test: Checker['test'] = (shape) => remember(tests, shape, () => plan(shape));
  return {
    types,
    test,
    testField,
    keywordsOf,
    keywordsNow,
    fieldsOf,
    takesKey,
    useCompiler: (given) => void (compile = given),
  };
}

/** Plans on first use, which ends the planning of a recursive type, and skips the types that no value reaches. */
export function lazily<State, Result>(
  plan: () => (value: unknown, state: State) => Result,
): (value: unknown, state: State) => Result {
  let planned: ReturnType<typeof plan> | undefined;
  return (value, state) => (planned ??= plan())(value, state);
}
