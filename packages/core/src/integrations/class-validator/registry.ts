// All that touches class-validator's registry, which is no part of its public interface.
import { exported } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';

interface Metadata {
  type: string;
  name?: string;
  propertyName: string;
  constraints?: unknown[];
  constraintCls?: Class;
  message?: unknown;
  each?: boolean;
  validateIf?: unknown;
  groups?: string[];
  always?: boolean;
}

interface Storage {
  getTargetValidationMetadatas(target: Class, schema: string, always: boolean, strictGroups: boolean): Metadata[];
  getTargetValidatorConstraints(target: Class): { name?: string; async?: boolean }[];
}

/** One decorator on one property. */
export interface Rule {
  property: string;
  /** `optional` is `@IsOptional`, `condition` is `@ValidateIf`, and `inert` refuses nothing, as `@Allow`. */
  kind: 'built-in' | 'custom' | 'optional' | 'condition' | 'nested' | 'inert';
  /** A built-in rule's, such as `maxLength`. */
  name?: string;
  args: unknown[];
  each: boolean;
  /** It has a `validateIf` of its own. */
  conditional: boolean;
  /** It is in a group, which an application may or may not ask for. */
  grouped: boolean;
  message?: string;
  metadata: object;
}

export interface Registry {
  /** Why it cannot be read, if it cannot. */
  fault?: string;
  /** The rules that `validate` runs on a class when it is given no groups, inherited ones too. */
  rulesOf(type: Class): Rule[];
  /** Runs `validate` so that the object which it is given has only these rules. */
  withRules<T>(rules: Rule[], validate: () => T): T;
}

const LOOKUP = 'getTargetValidationMetadatas';

/** Before 0.14.2, `@IsOptional` left no name, only this test. */
const OPTIONAL_TEST = /\[\w+\] ?!== ?null ?&& ?\w+\[\w+\] ?!== ?(undefined|void 0)/;

/** The rules whose names are not those of their decorators, in any letter case. */
const NAMES = new Map([
  ['length', 'isLength'],
  ['isLength', 'isLength'],
]);

function storageOf(library: object | undefined): Partial<Storage> | undefined {
  // Before 0.12, each built-in rule was a type of its own, and the registry was in the library's container.
  if (exported<{ IS_STRING?: string }>(library, 'ValidationTypes')?.IS_STRING) {
    return exported<(type: unknown) => Storage>(library, 'getFromContainer')?.(exported(library, 'MetadataStorage'));
  }
  const shared = (globalThis as { classValidatorMetadataStorage?: Storage }).classValidatorMetadataStorage;
  return exported<() => Storage>(library, 'getMetadataStorage')?.() ?? shared;
}

/** The registry of one copy of the library. Without a copy, the one that all copies since 0.12 share. */
export function registryOf(library: object | undefined): Registry | undefined {
  const storage = storageOf(library) as Storage | undefined;
  if (!storage) return undefined;
  const missing = ([LOOKUP, 'getTargetValidatorConstraints'] as const).find(
    (name) => typeof storage[name] !== 'function',
  );
  const names = Object.keys({ ...library, ...exported<object>(library, 'default') });
  const decorators = new Set(names.map((name) => name.toLowerCase()));

  const builtInName = ({ type, name, constraintCls }: Metadata): string | undefined => {
    const [constraint] = constraintCls ? storage.getTargetValidatorConstraints(constraintCls) : [];
    // The library wraps each of its own rules in a class of this name. A user's class may reuse a rule's name.
    const isWrapped = name !== undefined || constraintCls?.name === 'CustomConstraint';
    const found = type === 'customValidation' ? isWrapped && !constraint?.async && (name ?? constraint?.name) : type;
    if (!found) return undefined;
    return NAMES.get(found) ?? (!library || decorators.has(found.toLowerCase()) ? found : undefined);
  };

  const kindOf = (metadata: Metadata): Pick<Rule, 'kind' | 'name'> => {
    const { type, name, constraints } = metadata;
    if (type === 'nestedValidation') return { kind: 'nested' };
    if (type === 'whitelistValidation' || type === 'promiseValidation') return { kind: 'inert' };
    if (type === 'conditionalValidation') {
      const [test] = constraints ?? [];
      const isOptional =
        name === 'isOptional' || (/propertyName/.test(String(test)) && OPTIONAL_TEST.test(String(test)));
      return { kind: isOptional ? 'optional' : 'condition' };
    }
    const builtIn = builtInName(metadata);
    return builtIn ? { kind: 'built-in', name: builtIn } : { kind: 'custom' };
  };

  const ruleOf = (metadata: Metadata): Rule => ({
    property: metadata.propertyName,
    args: metadata.constraints ?? [],
    each: metadata.each ?? false,
    conditional: Boolean(metadata.validateIf),
    grouped: Boolean(metadata.groups?.length) && !metadata.always,
    message: typeof metadata.message === 'string' ? metadata.message : undefined,
    metadata,
    ...kindOf(metadata),
  });

  return {
    fault: missing && `its registry has no ${missing}`,
    // Rules in a form that is not known count as none, which stops a server whose source shows some.
    rulesOf(type) {
      const all = missing ? [] : storage[LOOKUP](type, '', false, false);
      return all.every((one) => typeof one.type === 'string' && one.propertyName !== undefined) ? all.map(ruleOf) : [];
    },
    // The library looks an object's rules up before anything else. So this answer is gone before any code of the
    // user's runs, and a version that did not ask would only run all the rules.
    withRules(rules, validate) {
      const own = Object.getOwnPropertyDescriptor(storage, LOOKUP);
      const restore = (): boolean =>
        own ? Reflect.defineProperty(storage, LOOKUP, own) : Reflect.deleteProperty(storage, LOOKUP);
      storage[LOOKUP] = () => (restore(), rules.map(({ metadata }) => metadata as Metadata));
      try {
        return validate();
      } finally {
        restore();
      }
    },
  };
}
