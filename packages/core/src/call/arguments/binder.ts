import { argumentsOf, type Entry } from '../../catalog/catalog.js';
import type { Parameter } from '../../catalog/parameter.js';
import type { Awaitable } from '../../api/json.js';
import { dereference, type ObjectShape, type TypeTable } from '../../catalog/shape.js';
import { createChecker, hasRules } from '../../schema/checker.js';
import { findIssues } from '../../schema/find-issues.js';
import { formatIssues, type Issue, type Path, step } from '../../schema/issues.js';
import { loadCompiler } from '../../schema/json-schema.js';
import { ownValue } from '../../schema/union-member.js';
import { repair } from '../../schema/repair.js';
import { containing } from '../../schema/type-graph.js';
import { lazy } from '../awaitable.js';
import type { CallContext } from '../../api/context.js';
import { InvalidArguments } from '../registry.js';
import type { ClassFacts } from '../class-facts.js';
import { createHydrator } from './hydrate.js';
import { Hydration } from './instance.js';
import { createRuleCheck, inputShapes, transformedFields } from '../../integrations/class-validator/rules.js';

type Arguments = Record<string, unknown>;

export interface Bound {
  /** As JSON, after repair. */
  json: Arguments;
  /** For each of the entry's parameters that arguments fill, its value. */
  values: unknown[];
}

/** Checks, repairs and hydrates a call's arguments. Throws `InvalidArguments`. */
export type Bind = (args: Arguments) => Awaitable<Bound>;

export function refusal(entry: Entry, issues: Issue[]): InvalidArguments {
  const name = entry.kind === 'completion' ? entry.argument : entry.name;
  return new InvalidArguments(`Invalid arguments for ${name}:\n${formatIssues(issues)}`);
}

/** All the arguments of an entry as one object. Other keys are those of the first flattened object that takes any. */
export function rootShape(entry: Entry, types: TypeTable): ObjectShape {
  const open = entry.parameters
    .flatMap((parameter) =>
      parameter.from === 'flattened' ? [dereference(parameter.object, types) as ObjectShape] : [],
    )
    .find((object) => object.rest);
  const fields = argumentsOf(entry, types);
  return { kind: 'object', fields, rest: open?.rest, restKeys: open?.restKeys, hidden: open?.hidden };
}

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

/** Plans the binding of each entry, over tests and hydrators that all of a catalog's entries share. */
export function createBinder(classFacts: ClassFacts): (entry: Entry) => Awaitable<Bind> {
  const { types } = classFacts;
  const deferred = lazy(() => transformedFields(classFacts));
  const checker = createChecker(types, (field) => field.schema !== undefined && deferred().has(field));
  // A route's transforms are the application's to run, so none of its keywords can wait for one.
  const routeChecker = createChecker(types);
  const hydrator = createHydrator(classFacts, checker);
  const ruleCheck = lazy(() => createRuleCheck(classFacts));
  const hasClass = containing(types, (shape) => shape.kind === 'object' && shape.class !== undefined);
  const hasKeywords = containing(
    types,
    (shape) => shape.kind === 'object' && shape.fields.some((field) => hasRules(field, types)),
  );

  const planValue = (parameter: Parameter, root: ObjectShape): ((json: Arguments, memo: Hydration) => unknown) => {
    if (parameter.from === 'argument') {
      const { name, shape } = parameter.field;
      const hydrate = hydrator.plan(shape);
      return hydrate ? (json, memo) => hydrate(ownValue(json, name), memo) : (json) => ownValue(json, name);
    }
    if (parameter.from !== 'flattened') return () => undefined;
    const object = dereference(parameter.object, types) as ObjectShape;
    const [own, all] = [checker.fieldsOf(object), checker.fieldsOf(root)];
    const isOwn = ([name]: [string, unknown]): boolean => own.has(name) || (Boolean(object.rest) && !all.has(name));
    const isWhole = own.size === all.size && object.rest === root.rest;
    const hydrate = hydrator.plan(object);
    return (json, memo) => {
      const part = isWhole ? json : Object.fromEntries(Object.entries(json).filter(isOwn));
      if (parameter.optional && Object.keys(part).length === 0) return undefined;
      return hydrate ? hydrate(part, memo) : part;
    };
  };

  const plan = (entry: Entry, root: ObjectShape): Bind => {
    const isRoute = entry.kind === 'tool' && entry.route !== undefined;
    const judge = isRoute ? routeChecker : checker;
    const fits = judge.test(root);
    const parameters = isRoute ? [] : entry.parameters;
    const makers = parameters.map((parameter) => planValue(parameter, root));
    const paths = parameters.map((one): Path =>
      one.from === 'argument' ? step(undefined, one.field.name) : undefined,
    );
    const checkRules = inputShapes(entry).some(hasClass) ? ruleCheck() : undefined;
    return (args) => {
      const memo = new Hydration();
      let json = args;
      if (!fits(json, memo)) {
        json = repair(judge, root, args) as Arguments;
        if (!fits(json, memo)) throw refusal(entry, findIssues(judge, root, json));
      }
      const bound = { json, values: makers.map((make) => make(json, memo)) };
      const checking = checkRules?.(
        bound.values.map((value, index) => ({ value, path: paths[index] })),
        memo,
      );
      if (!checking) return bound;
      return checking.then((issues) => {
        if (issues.length > 0) throw refusal(entry, issues);
        return bound;
      });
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
