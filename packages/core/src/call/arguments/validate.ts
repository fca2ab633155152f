// Runs the project's validators on each instance among the arguments of a direct call.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { lineage } from '../../api/decorators/records.js';
import type { ClassChecks } from '../../api/dto-library.js';
import type { Class } from '../../api/json.js';
import { runtimesOf } from '../../catalog/runtimes.js';
import type { ObjectShape } from '../../catalog/shape.js';
import { remember } from '../../schema/checker.js';
import { formatPath, type Issue, MAX_ISSUES, type Path, shorten } from '../../schema/issues.js';
import { limitedPattern, limitPatterns, type Pattern } from '../../schema/patterns.js';
import { reachable } from '../../schema/type-graph.js';
import { type ClassFacts, classOfValue } from '../class-facts.js';
import { inputShapes } from './entry-shapes.js';
import type { Hydration } from './hydration.js';
import { type ClassKeys, forEachInstance, type Root } from './instance-walk.js';

type Checks = Pick<ClassChecks, 'validate' | 'skips' | 'patterns'>;

/** One validator: how it checks the instances of a class, if it does. */
type Validator = (type: Class) => Checks | undefined;

/** Gives no promise where there is nothing to run. */
export type Validation = (roots: Root[], state: Hydration) => Promise<Issue[]> | undefined;

/** How many values are checked at once. Between batches, other calls get their turn. */
const BATCH = 256;

/** Checks each of these, in batches, until there are more issues than a refusal names. Keeps those that have any. */
export async function checkEach<T>(all: T[], check: (one: T) => Issue[] | Promise<Issue[]>): Promise<Map<T, Issue[]>> {
  const failed = new Map<T, Issue[]>();
  for (let start = 0, count = 0; start < all.length && count <= MAX_ISSUES; start += BATCH) {
    if (start > 0) await nextTurn();
    const batch = all.slice(start, start + BATCH);
    const verdicts = await Promise.all(batch.map(async (one) => check(one)));
    for (const [at, issues] of verdicts.entries()) {
      if (issues.length === 0 || count > MAX_ISSUES) continue;
      failed.set(batch[at]!, issues.slice(0, MAX_ISSUES + 1));
      count += issues.length;
    }
  }
  return failed;
}

/** The keys to follow in each class's instances, with their names on the wire. */
function planKeys(classFacts: ClassFacts): (type: Class) => ClassKeys {
  const { catalog, types } = classFacts;
  // A class's shape for results may have getters and other names, so only those for arguments count.
  const declared = new Map<Class, ObjectShape[]>();
  for (const id of reachable(catalog.data.entries.flatMap(inputShapes), types)) {
    const shape = types[id]!;
    const type = shape.kind === 'object' && classFacts.classOf(shape);
    if (type) remember(declared, type, () => []).push(shape);
  }
  const plans = new Map<Class, ClassKeys>();
  const plan = (type: Class): ClassKeys => {
    const shapes = lineage(type).flatMap((each) => declared.get(each) ?? []);
    const names = new Map(classFacts.checksOf(type)?.keys.map((key) => [key, key]));
    for (const { name, key = name } of shapes.toReversed().flatMap((shape) => shape.fields)) names.set(key, name);
    return { names, isOpen: shapes.some((shape) => shape.rest) };
  };
  return (type) => plans.get(type) ?? remember(plans, type, () => plan(type));
}

function validatorsOf(classFacts: ClassFacts): Validator[] {
  const ofPlugins = runtimesOf(classFacts.catalog).flatMap(({ runtime }): Validator[] => {
    if (!runtime.validate) return [];
    const checks: Checks = {
      validate: async (instance) =>
        ((await runtime.validate!(instance)) ?? []).map(({ message, path = [] }) => ({ message, path })),
    };
    return [() => checks];
  });
  return [(type) => classFacts.checksOf(type), ...ofPlugins];
}

/** For each instance, the keywords that a value broke both before and after its transform. */
function brokenKeywords({ deferred, patterns }: Hydration): Map<object, Issue[]> {
  return limitPatterns(() => {
    const broken = new Map<object, Issue[]>();
    for (const [instance, properties] of deferred ?? []) {
      const issues = properties.flatMap(({ name, keywords, given, filled }) =>
        keywords.test(given) || keywords.test(filled) ? [] : keywords.issues(given, [name]),
      );
      if (issues.length > 0 && broken.set(instance, issues).size > MAX_ISSUES) break;
    }
    return broken;
  }, patterns);
}

export function createValidation(classFacts: ClassFacts): Validation {
  const keysOf = planKeys(classFacts);
  const validators = validatorsOf(classFacts);
  const patterns = new WeakMap<RegExp, Pattern>();

  const instancesFor = (validator: Validator, roots: Root[]): object[] => {
    const found: object[] = [];
    const visit = (instance: object, type: Class): void => {
      if (validator(type)) found.push(instance);
    };
    forEachInstance(roots, keysOf, visit, (instance, type, key) => validator(type)?.skips?.(instance, key));
    return found;
  };

  /** A validator cannot be stopped safely, so its patterns are tried first, under the time limit. */
  const tryPatterns = (validator: Validator, instances: object[], state: Hydration): void =>
    limitPatterns(() => {
      for (const instance of instances) {
        const checks = validator(classOfValue(instance)!)!;
        for (const [pattern, text] of checks.patterns?.(instance, state.texts?.get(instance)) ?? []) {
          if (!patterns.has(pattern)) patterns.set(pattern, limitedPattern(pattern));
          patterns.get(pattern)!.test(text);
        }
      }
    }, state.patterns);

  /** Only a call that is refused needs paths, so they are found by a second walk. */
  const report = (failures: Map<object, Issue[]>[], late: Map<object, Issue[]>, roots: Root[]): Issue[] => {
    const issues: Issue[] = [];
    const broken: Issue[] = [];
    forEachInstance(roots, keysOf, (instance, type, at) => {
      const onWire = ([key, ...below]: Path): Path =>
        key === undefined ? [] : [keysOf(type).names.get(key as string) ?? key, ...below];
      for (const { path, message } of failures.flatMap((failed) => failed.get(instance) ?? [])) {
        issues.push({ path: [...at, ...onWire(path)], message: shorten(String(message), 500) });
      }
      for (const { path, message } of late.get(instance) ?? []) broken.push({ path: [...at, ...path], message });
    });
    const named = new Set(issues.map(({ path }) => formatPath(path)));
    const all = [...issues, ...broken.filter(({ path }) => !named.has(formatPath(path)))];
    // An instance that has left the arguments, as a constructor may have it do, has no path.
    return all.length > 0 ? all : [...failures, late].flatMap((failed) => [...failed.values()].flat());
  };

  const run = async (jobs: object[][], roots: Root[], state: Hydration): Promise<Issue[]> => {
    const late = brokenKeywords(state);
    const failures: Map<object, Issue[]>[] = [];
    for (const [index, validator] of validators.entries()) {
      tryPatterns(validator, jobs[index]!, state);
      const check = async (instance: object): Promise<Issue[]> =>
        validator(classOfValue(instance)!)!.validate(instance, state.texts?.get(instance));
      failures.push(await checkEach(jobs[index]!, check));
    }
    return [...failures, late].some(({ size }) => size > 0) ? report(failures, late, roots) : [];
  };

  return (roots, state) => {
    const jobs = validators.map((validator) => instancesFor(validator, roots));
    return state.deferred || jobs.some(({ length }) => length > 0) ? run(jobs, roots, state) : undefined;
  };
}
