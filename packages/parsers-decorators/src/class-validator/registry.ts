import type { Class } from '@class2mcp/core';

interface Metadata {
  type: string;
  name?: string;
  propertyName: string;
  constraints?: unknown[];
  constraintCls?: Class;
  each?: boolean;
  validateIf?: unknown;
  groups?: string[];
  always?: boolean;
}

interface Storage {
  getTargetValidationMetadatas(target: Class, schema: string, always: boolean, strictGroups: boolean): Metadata[];
  getTargetValidatorConstraints(target: Class): { name?: string; async?: boolean }[];
}

/** A built-in rule that applies to every value. */
export interface Rule {
  name: string;
  args: unknown[];
  each: boolean;
}

export interface PropertyRules {
  /** It has `@IsOptional`. */
  optional: boolean;
  /** It has `@ValidateIf`, so none of its rules always holds. */
  conditional: boolean;
  rules: Rule[];
}

/** Before 0.14.2, `@IsOptional` left no name, only this test. */
const OPTIONAL_TEST = /object\[propertyName\] !== null && object\[propertyName\] !== undefined/;

const isOptionalMark = ({ name, constraints }: Metadata): boolean =>
  name === 'isOptional' || OPTIONAL_TEST.test(String(constraints?.[0]));

/** The rules that `validate` runs on a property when it is given no groups, inherited ones too. */
export function rulesOf(owner: Class, property: string): PropertyRules | undefined {
  // Every copy of the library shares this one registry.
  const storage = (globalThis as { classValidatorMetadataStorage?: Storage }).classValidatorMetadataStorage;
  const all = storage?.getTargetValidationMetadatas(owner, '', false, false);
  const own = all?.filter(({ propertyName }) => propertyName === property) ?? [];
  if (!storage || own.length === 0) return undefined;
  const conditions = own.filter(({ type }) => type === 'conditionalValidation');
  const rules = own.flatMap(({ constraintCls, constraints = [], each = false, ...when }): Rule[] => {
    // Behind a route, the application chooses the groups.
    if (when.validateIf || (when.groups?.length && !when.always)) return [];
    // The library wraps each of its own rules in a class of this name. A user's class may reuse a rule's name.
    if (constraintCls?.name !== 'CustomConstraint') return [];
    const [constraint] = storage.getTargetValidatorConstraints(constraintCls);
    return constraint?.name && !constraint.async ? [{ name: constraint.name, args: constraints, each }] : [];
  });
  return { optional: conditions.some(isOptionalMark), conditional: !conditions.every(isOptionalMark), rules };
}
