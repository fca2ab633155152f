// Runs the user's class-validator on one instance at a time, so that a call's cost stays in step with its size.
import type { ClassChecks } from '../../api/dto-library.js';
import { exported } from '../../api/internal-runtime.js';
import type { Issue, Path } from '../../api/issue.js';
import type { Class } from '../../api/json.js';
import { withIndexes } from './indexed-array.js';
import { fillsItself, isCondition, refusesUndefined } from './missing-values.js';
import type { Registry, Rule } from './registry.js';

type Plain = Record<string, unknown>;
type Condition = (instance: object, value: unknown) => unknown;
type Validate = (
  object: object,
  options: object,
) => Promise<{ property?: string; constraints?: Record<string, string> }[]>;

// An object without rules is no fault: its type has been checked.
const OPTIONS = { forbidUnknownValues: false, validationError: { target: false, value: false } };

/** The built-in rules that are about an object, such as a `Date`. The others are about JSON. */
const OF_OBJECTS = /^(isDefined|isNotEmpty|is(NotEmpty)?Object|isInstance|(is|min|max)Date)$/;

const readsJson = ({ kind, name }: Rule): boolean => kind === 'built-in' && !OF_OBJECTS.test(name!);

function itemsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  return value instanceof Set || value instanceof Map ? [...value.values()] : undefined;
}

/** The values that a rule is run on. */
const subjectsOf = ({ each }: Rule, value: unknown): unknown[] => (each && itemsOf(value)) || [value];

/** The way to the first value below `@ValidateNested` that is no object. */
function pathToScalar(value: unknown): Path | undefined {
  const items = itemsOf(value);
  if (!items) return value === undefined || (typeof value === 'object' && value) ? undefined : [];
  for (const [index, item] of items.entries()) {
    const path = pathToScalar(item);
    if (path) return [index, ...path];
  }
  return undefined;
}

function patternOf({ args: [pattern, flags] }: Rule): RegExp {
  const isSource = typeof pattern === 'string';
  return isSource ? new RegExp(pattern, typeof flags === 'string' ? flags : '') : (pattern as RegExp);
}

export function createChecks(library: object, registry: Registry, type: Class, rules: Rule[]): ClassChecks {
  const validate = exported<Validate>(library, 'validate')!;
  const fitsLength = exported<(text: unknown, most: unknown) => boolean>(library, 'maxLength');
  const named = (...names: string[]): Rule[] => rules.filter(({ name }) => names.includes(name!));
  const [unique, matches, sizes] = [
    named('arrayUnique'),
    named('matches'),
    named('maxLength', 'isLength', 'arrayMaxSize'),
  ];
  const nested = rules.filter(({ kind }) => kind === 'nested');
  // The caller visits the objects inside, and stops once it has enough issues. The library would keep a record of each.
  const own = rules.filter(({ kind }) => kind !== 'nested');
  const rulesOf = (key: string): Rule[] => rules.filter(({ property }) => property === key);
  const conditions = rules.filter(isCondition);
  const patterns = matches.map((rule) => [rule, patternOf(rule)] as const);

  const isTooLarge = (rule: Rule, whole: unknown): boolean => {
    const most = rule.args[rule.name === 'isLength' ? 1 : 0];
    if (rule.conditional || typeof most !== 'number') return false;
    return subjectsOf(rule, whole).some((value) =>
      rule.name === 'arrayMaxSize'
        ? Array.isArray(value) && value.length > most
        : typeof value === 'string' && value.length > most && fitsLength?.(value, most) === false,
    );
  };

  /** A pattern is not run on a value that a rule of size refuses anyway. */
  const isSpared = ({ name, property }: Rule, holder: Plain): boolean =>
    name === 'matches' && sizes.some((size) => size.property === property && isTooLarge(size, holder[property]));

  const isSwitchedOff = (instance: object, key: string): boolean =>
    conditions.some(
      ({ property, args }) => property === key && !(args[0] as Condition)(instance, (instance as Plain)[key]),
    );

  const skips = (instance: object, key: string): boolean =>
    nested.some(({ property }) => property === key) && isSwitchedOff(instance, key);

  const run = async (holder: Plain, chosen: Rule[]): Promise<Issue[]> => {
    const wanted = matches.length > 0 ? chosen.filter((rule) => !isSpared(rule, holder)) : chosen;
    const arrays = unique.flatMap((rule) => subjectsOf(rule, holder[rule.property]));
    const errors = await withIndexes(arrays, () => registry.withRules(wanted, () => validate(holder, OPTIONS)));
    return errors.flatMap(({ property = '', constraints = {} }) =>
      Object.entries(constraints).map(([rule, text]) => ({
        path: [property],
        message: (text.startsWith(`${property} `) ? text.slice(property.length + 1) : text) || `must satisfy ${rule}`,
      })),
    );
  };

  const scalarsBelow = (instance: Plain): Issue[] =>
    nested.flatMap(({ property, message = 'must be either object or array' }) => {
      const path = pathToScalar(instance[property]);
      return path && !skips(instance, property) ? [{ path: [property, ...path], message }] : [];
    });

  const withTexts = (instance: object, texts: Plain = {}): Plain =>
    Object.create(instance, Object.getOwnPropertyDescriptors(texts)) as Plain;

  function* patternsIn(instance: object, texts?: Plain): Generator<[RegExp, string]> {
    const holder = texts ? withTexts(instance, texts) : (instance as Plain);
    for (const [rule, pattern] of patterns) {
      if (isSpared(rule, holder)) continue;
      for (const text of subjectsOf(rule, holder[rule.property])) if (typeof text === 'string') yield [pattern, text];
    }
  }

  return {
    keys: [...new Set(rules.map(({ property }) => property))],
    refusesMissing: (key) => refusesUndefined(rulesOf(key)) && !fillsItself(type, key),
    readsText: (key) => rulesOf(key).some(readsJson),
    skips: nested.length > 0 ? skips : undefined,
    async validate(instance, texts) {
      const ofText = texts ? own.filter((rule) => Object.hasOwn(texts, rule.property) && readsJson(rule)) : [];
      const issues = await run(
        instance as Plain,
        ofText.length > 0 ? own.filter((rule) => !ofText.includes(rule)) : own,
      );
      if (ofText.length > 0) {
        // A condition is about the instance, so it is not shown the text.
        const applying = ofText.filter(({ property }) => !isSwitchedOff(instance, property));
        issues.push(...(await run(withTexts(instance, texts), applying)));
      }
      return nested.length > 0 ? [...issues, ...scalarsBelow(instance as Plain)] : issues;
    },
    patterns: patterns.length > 0 ? patternsIn : undefined,
  };
}
