import { lineage } from '../../api/decorators/records.js';
import type { Entry, OpenCatalog } from '../../catalog/catalog.js';
import type { Class } from '../../api/json.js';
import type { Field, ObjectShape, Shape } from '../../catalog/shape.js';
import { remember } from '../../schema/checker.js';
import { formatPath, type Issue, MAX_ISSUES, type Path, shorten, step } from '../../schema/issues.js';
import { reachable } from '../../schema/type-graph.js';
import { classOfValue, type ClassFacts } from '../../call/class-facts.js';
import type { Hydration } from '../../call/arguments/instance.js';
import { exported } from '../class-transformer/rules.js';

interface ValidationError {
  property?: string;
  value?: unknown;
  constraints?: Record<string, string>;
  children?: ValidationError[];
}

export interface RuleMetadata {
  type: string;
  propertyName: string;
  name?: string;
  validateIf?: unknown;
}

/** The part of class-validator's registry that is read here. */
export interface ValidatorStorage {
  getTargetValidationMetadatas(target: Class, schema: string, always: boolean, strictGroups: boolean): RuleMetadata[];
}

interface Validator {
  validate(object: object, options: object): Promise<ValidationError[]>;
  storage: ValidatorStorage;
}

interface ClassPlan {
  hasRules: boolean;
  /** It has an index signature. */
  isOpen: boolean;
  /** The properties with `@ValidateNested`, whose objects the library visits itself. */
  nested: Set<string>;
  /** Each declared property's name on the wire. */
  names: Map<string, string>;
}

/** Runs class-validator on the instances in these values. Gives no promise where there is nothing to run. */
export type RuleCheck = (values: { value: unknown; path: Path }[], state: Hydration) => Promise<Issue[]> | undefined;

// A nested object of a class without rules is no fault: its type has been checked.
const OPTIONS = { forbidUnknownValues: false, validationError: { target: false } };

export const rulesIn = (storage: ValidatorStorage, target: Class): RuleMetadata[] =>
  storage.getTargetValidationMetadatas(target, '', false, false);

/** The shapes that are hydrated for an entry. A route's are the application's to hydrate. */
export function inputShapes(entry: Entry): Shape[] {
  if (entry.kind === 'tool' && entry.route) return [];
  return entry.parameters.flatMap((parameter) => {
    if (parameter.from === 'argument') return [parameter.field.shape];
    return parameter.from === 'flattened' ? [parameter.object] : [];
  });
}

export function validatorOf({ libraries }: OpenCatalog): Validator | undefined {
  const validate = exported<Validator['validate']>(libraries.validator, 'validate');
  const storage = exported<() => ValidatorStorage>(libraries.validator, 'getMetadataStorage')?.();
  return validate && storage && { validate, storage };
}

/**
 * The fields with a `@Transform` and rules of class-validator's. Those rules are about the transformed value, so the
 * keywords that publish them must not refuse what the transform would have put right.
 */
export function transformedFields(classFacts: ClassFacts): Set<Field> {
  const validator = validatorOf(classFacts.catalog);
  const fields = classFacts.types.flatMap((type) => {
    const target = type.kind === 'object' && classFacts.classOf(type);
    const rules = target && classFacts.rulesOf(target, 'input');
    if (!rules || !validator) return [];
    return type.fields.filter(({ name, key = name }) => {
      const { transform, excluded } = rules.property(key);
      return transform && !excluded && rulesIn(validator.storage, target).some((rule) => rule.propertyName === key);
    });
  });
  return new Set(fields);
}

export function createRuleCheck(classFacts: ClassFacts): RuleCheck | undefined {
  const validator = validatorOf(classFacts.catalog);
  if (!validator) return undefined;
  const plans = new Map<Class, ClassPlan>();
  // A class's shape for results may have getters and other names, so only those for arguments count.
  const roots = classFacts.catalog.data.entries.flatMap(inputShapes);
  const declared = new Map<Class, ObjectShape[]>();
  for (const id of reachable(roots, classFacts.types)) {
    const type = classFacts.types[id]!;
    const target = type.kind === 'object' && classFacts.classOf(type);
    if (target) remember(declared, target, () => []).push(type);
  }

  const planOf = (target: Class): ClassPlan =>
    remember(plans, target, () => {
      const rules = rulesIn(validator.storage, target);
      const own = rules.map(({ propertyName }): [string, string] => [propertyName, propertyName]);
      const shapes = lineage(target).flatMap((each) => declared.get(each) ?? []);
      const fields = shapes.toReversed().flatMap((shape) => shape.fields);
      return {
        isOpen: shapes.some((shape) => shape.rest),
        hasRules: rules.length > 0,
        nested: new Set(rules.filter(({ type }) => type === 'nestedValidation').map((rule) => rule.propertyName)),
        names: new Map([...own, ...fields.map(({ name, key = name }): [string, string] => [key, name])]),
      };
    });

  const collect = (errors: ValidationError[], holder: unknown, path: Path, issues: Issue[]): void => {
    const target = typeof holder === 'object' && holder ? classOfValue(holder) : undefined;
    const isList = Array.isArray(holder) || holder instanceof Set;
    for (const { property = '', value, constraints = {}, children = [] } of errors) {
      if (issues.length > MAX_ISSUES) return;
      const name = isList ? Number(property) : ((target && planOf(target).names.get(property)) ?? property);
      const at = step(path, name);
      for (const [rule, text] of Object.entries(constraints)) {
        const message = text.startsWith(`${property} `) ? text.slice(property.length + 1) : text;
        issues.push({ path: at, message: shorten(message, 500) || `must satisfy ${rule}` });
      }
      collect(children, value, at, issues);
    }
  };

  return (values, { late }) => {
    const places = new Map<object, Path>();
    const jobs: { instance: object; path: Path }[] = [];
    const seen = new Set<object>();
    const visit = (value: unknown, parent: Path, key: string | number | undefined, isCovered: boolean): void => {
      if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value) || seen.has(value)) return;
      seen.add(value);
      const path = key === undefined ? parent : step(parent, key);
      if (Array.isArray(value) || value instanceof Set) {
        let index = 0;
        for (const item of value) visit(item, path, index++, isCovered);
        return;
      }
      if (value instanceof Map) return value.forEach((item, name) => visit(item, path, String(name), isCovered));
      if (late?.has(value)) places.set(value, path);
      const target = classOfValue(value);
      const plan = target && planOf(target);
      if (plan?.hasRules && !isCovered) jobs.push({ instance: value, path });
      for (const name of !plan || plan.isOpen ? Object.keys(value) : plan.names.keys()) {
        const item = (value as Record<string, unknown>)[name];
        visit(item, path, plan?.names.get(name) ?? name, plan?.nested.has(name) ?? false);
      }
    };
    for (const { value, path } of values) visit(value, path, undefined, false);
    if (jobs.length === 0 && !late) return undefined;
    return Promise.all(jobs.map(({ instance }) => validator.validate(instance, OPTIONS))).then((verdicts) => {
      const issues: Issue[] = [];
      jobs.forEach(({ instance, path }, index) => collect(verdicts[index]!, instance, path, issues));
      const named = new Set(issues.map(({ path }) => formatPath(path)));
      const broken = [...(late ?? [])].flatMap(([instance, each]) => each.flatMap((at) => at(places.get(instance))));
      return [...issues, ...broken.filter(({ path }) => !named.has(formatPath(path)))];
    });
  };
}
