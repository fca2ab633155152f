import type { CallContext } from '../../api/context.js';
import type { Awaitable } from '../../api/json.js';
import type { Entry } from '../../catalog/catalog.js';
import type { Parameter } from '../../catalog/parameter.js';
import { dereference, type Field, type ObjectShape } from '../../catalog/shape.js';
import { type Checker, createChecker, hasRules } from '../../schema/checker.js';
import { findIssues } from '../../schema/find-issues.js';
import type { Issue, Path } from '../../schema/issues.js';
import { loadCompiler } from '../../schema/json-schema.js';
import { limitPatterns } from '../../schema/patterns.js';
import { repair } from '../../schema/repair.js';
import { type AnyShape, containing } from '../../schema/type-graph.js';
import { ownValue } from '../../schema/union-member.js';
import { lazy } from '../awaitable.js';
import type { ClassFacts } from '../class-facts.js';
import { createClassSchemas } from './class-schemas.js';
import { inputShapes, isDirect, rootShape } from './entry-shapes.js';
import { createHydrator } from './hydrate.js';
import { Hydration } from './hydration.js';
import { refusal, refuseLostDigits, timedOut } from './refusal.js';
import { createValidation } from './validate.js';

export { refusal, rootShape };

type Arguments = Record<string, unknown>;

export interface Bound {
  /** As JSON, after repair. */
  json: Arguments;
  /** For each of the entry's parameters that arguments fill, its value. */
  values: unknown[];
}

/** Checks, repairs and hydrates a call's arguments. Throws `InvalidArguments`. */
export type Bind = (args: Arguments) => Awaitable<Bound>;

/** The part of the arguments that fills one parameter. */
interface Source {
  shape: AnyShape;
  path: Path;
  pick(json: Arguments): unknown;
}

const NOTHING: Source = { shape: { kind: 'any' }, path: [], pick: () => undefined };

/** The list to call the method with. An omitted trailing argument is not passed at all. */
export function argumentList(parameters: Parameter[], values: unknown[], context: CallContext): unknown[] {
  let list: unknown[] = [];
  for (let index = 0; index < parameters.length; index++) {
    const parameter = parameters[index]!;
    if (parameter.from === 'context') list.push(context);
    else if (parameter.from === 'signal') list.push(context.signal);
    else if (parameter.from === 'argument' && parameter.rest) list = list.concat(values[index] ?? []);
    else list.push(values[index]);
  }
  while (list.length > 0 && list.at(-1) === undefined) list.pop();
  return list;
}

/**
 * The fields with both a transform and a validator's rules. Those rules are about the transformed value, so the
 * keywords that publish them must not refuse what the transform would have put right.
 */
function transformedFields(classFacts: ClassFacts): Set<Field> {
  const fields = classFacts.types.flatMap((shape) => {
    const type = shape.kind === 'object' && classFacts.classOf(shape);
    const rules = type && classFacts.rulesOf(type, 'input');
    if (!rules) return [];
    return shape.fields.filter(({ name, key = name }) => {
      const { transform, excluded } = rules.property(key);
      return transform && !excluded && classFacts.checksOf(type)?.keys.includes(key);
    });
  });
  return new Set(fields);
}

function sourceOf(parameter: Parameter, root: ObjectShape, checker: Checker): Source {
  if (parameter.from === 'argument') {
    const { name, shape } = parameter.field;
    return { shape, path: [name], pick: (json) => ownValue(json, name) };
  }
  if (parameter.from !== 'flattened') return NOTHING;
  const object = dereference(parameter.object, checker.types) as ObjectShape;
  const [own, all] = [checker.fieldsOf(object), checker.fieldsOf(root)];
  const isOwn = ([name]: [string, unknown]): boolean => own.has(name) || (Boolean(object.rest) && !all.has(name));
  const isWhole = own.size === all.size && object.rest === root.rest;
  const pick: Source['pick'] = (json) => {
    const part = isWhole ? json : Object.fromEntries(Object.entries(json).filter(isOwn));
    return parameter.optional && Object.keys(part).length === 0 ? undefined : part;
  };
  return { shape: object, path: [], pick };
}

/** Gives the arguments as JSON that fits, repaired if need be. */
function planCheck(
  entry: Entry,
  root: ObjectShape,
  checker: Checker,
  dropsUnknown: boolean,
): (args: Arguments, state: Hydration) => Arguments {
  const fits = checker.test(root);
  const isKnown = ([key]: [string, unknown]): boolean => checker.fieldsOf(root).has(key) || checker.takesKey(root, key);
  const check = (args: Arguments, state: Hydration): Arguments => {
    if (fits(args, state)) return args;
    const json = repair(checker, root, dropsUnknown ? Object.fromEntries(Object.entries(args).filter(isKnown)) : args);
    if (!fits(json, state)) throw refusal(entry, findIssues(checker, root, json));
    return json as Arguments;
  };
  return (args, state) => {
    const json = limitPatterns(() => check(args, state), state.patterns);
    // Repair reads a number from text only if it keeps every digit, so what was sent is looked at.
    refuseLostDigits(entry, json === args ? args : Object.fromEntries(Object.entries(args).filter(isKnown)));
    return json;
  };
}

/** Plans the binding of each entry, over tests and hydrators that all of a catalog's entries share. */
export function createBinder(classFacts: ClassFacts): (entry: Entry) => Awaitable<Bind> {
  const { types, options } = classFacts;
  const deferred = lazy(() => transformedFields(classFacts));
  const checker = createChecker(types, (field) => field.schema !== undefined && deferred().has(field));
  // A route's transforms are the application's to run, so none of its keywords can wait for one.
  const routeChecker = createChecker(types);
  const hydrator = createHydrator(classFacts, checker);
  const schemas = createClassSchemas(classFacts, checker);
  const validation = lazy(() => createValidation(classFacts));
  const hasClass = containing(types, (shape) => shape.kind === 'object' && shape.class !== undefined);
  const hasKeywords = containing(
    types,
    (shape) => shape.kind === 'object' && shape.fields.some((field) => hasRules(field, types)),
  );

  const plan = (entry: Entry, root: ObjectShape): Bind => {
    const check = planCheck(
      entry,
      root,
      isDirect(entry) ? checker : routeChecker,
      options.unknownArguments === 'ignore',
    );
    const sources = isDirect(entry) ? entry.parameters.map((parameter) => sourceOf(parameter, root, checker)) : [];
    const hydrators = sources.map(({ shape }) => hydrator.plan(shape));
    const hasSchemas = sources.some(({ shape }) => schemas.areIn(shape));
    const validate = inputShapes(entry).some(hasClass) ? validation() : undefined;
    const refuse = (issues: Issue[]): void => {
      if (issues.length > 0) throw refusal(entry, issues);
    };

    const hydrate = (json: Arguments, parts: unknown[], state: Hydration): Awaitable<Bound> => {
      const values = parts.map((part, at) =>
        part === undefined || !hydrators[at] ? part : hydrators[at](part, state),
      );
      const validating = validate?.(
        values.map((value, at) => ({ value, path: sources[at]!.path })),
        state,
      );
      return validating ? validating.then(refuse).then(() => ({ json, values })) : { json, values };
    };

    const bind: Bind = (args) => {
      const state = new Hydration();
      const json = check(args, state);
      const parts = sources.map((source) => source.pick(json));
      if (!hasSchemas) return hydrate(json, parts, state);
      const parsing = schemas.parse(
        sources.map((source, at) => ({ ...source, json: parts[at] })),
        state,
      );
      return parsing.then(refuse).then(() => hydrate(json, parts, state));
    };

    return (args) => {
      try {
        const bound = bind(args);
        return bound instanceof Promise ? bound.catch((error) => Promise.reject(timedOut(entry, error))) : bound;
      } catch (error) {
        throw timedOut(entry, error);
      }
    };
  };

  return (entry) => {
    const root = rootShape(entry, types);
    if (!hasKeywords(root)) return plan(entry, root);
    return loadCompiler().then((compiler) => {
      for (const each of [checker, routeChecker]) each.useCompiler(compiler);
      return plan(entry, root);
    });
  };
}
