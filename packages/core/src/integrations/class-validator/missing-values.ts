import type { Class } from '../../api/json.js';
import { lineage } from '../../api/decorators/records.js';
import type { Rule } from './registry.js';

/** The built-in rules that `undefined` can pass. */
const TAKES_UNDEFINED = new Set(['isEmpty', 'equals', 'notEquals', 'isIn', 'isNotIn']);

export const isCondition = ({ kind }: Rule): boolean => kind === 'optional' || kind === 'condition';

/** Whether one of a property's rules is sure to refuse `undefined`. */
export function refusesUndefined(rules: Rule[]): boolean {
  const refuses = ({ kind, name, args, conditional }: Rule): boolean => {
    if (kind !== 'built-in' || conditional) return false;
    if (name === 'isIn') return Array.isArray(args[0]) && !args[0].includes(undefined);
    return name === 'equals' ? args[0] !== undefined : !TAKES_UNDEFINED.has(name!);
  };
  return rules.some(refuses) && !rules.some(isCondition);
}

/** Whether an initialiser or the constructor may give the property a value. To see, the class is constructed. */
export function fillsItself(type: Class, key: string): boolean {
  if (lineage(type).some(({ length }) => length > 0)) return true;
  try {
    return (Reflect.construct(type, []) as Record<string, unknown>)[key] !== undefined;
  } catch {
    return true;
  }
}
