// A class may stand for a Standard Schema, as a DTO made from a zod schema does. A direct call gets that schema's output.
import type { StandardSchema } from '../../api/decorators/options.js';
import { type Class, isRecord } from '../../api/json.js';
import { runtimesOf } from '../../catalog/runtimes.js';
import { type Checker, remember } from '../../schema/checker.js';
import type { Issue, Path } from '../../schema/issues.js';
import { parseInput } from '../../schema/standard.js';
import { type AnyShape, containing } from '../../schema/type-graph.js';
import { ownValue, unionOf } from '../../schema/union-member.js';
import type { ClassFacts } from '../class-facts.js';
import type { Hydration } from './hydration.js';
import { checkEach } from './validate.js';

/** A parameter's part of the checked arguments. */
export interface Part {
  shape: AnyShape;
  json: unknown;
  path: Path;
}

export interface ClassSchemas {
  /** Whether a shape holds such a class. */
  areIn(this: void, shape: AnyShape): boolean;
  /** Parses each of their values, before hydration, which cannot wait for a promise and takes the outputs from `state`. */
  parse(parts: Part[], state: Hydration): Promise<Issue[]>;
}

export const parsedBy = (shape: AnyShape): number | undefined => ('parsedBy' in shape ? shape.parsedBy : undefined);

/** A class that adds methods to its schema's output still has them. */
function withMethods(type: Class, output: unknown): unknown {
  const prototype = type.prototype as object;
  const isPlain = isRecord(output) && Object.getPrototypeOf(output) === Object.prototype;
  const hasMethods = Object.getOwnPropertyNames(prototype).length > 1;
  return isPlain && hasMethods ? Object.create(prototype, Object.getOwnPropertyDescriptors(output)) : output;
}

export function createClassSchemas({ catalog, types }: ClassFacts, checker: Checker): ClassSchemas {
  const holds = containing(types, (shape) => parsedBy(shape) !== undefined);
  const holders = new Map<AnyShape, boolean>();
  const areIn = (shape: AnyShape): boolean => remember(holders, shape, () => holds(shape));
  const schemas = new Map<Class, StandardSchema | undefined>();

  const schemaOf = (type: Class): StandardSchema => {
    const ask = (): StandardSchema | undefined =>
      runtimesOf(catalog)
        .map(({ runtime }) => runtime.schema?.(type))
        .find(Boolean);
    const schema = remember(schemas, type, ask);
    if (!schema) throw new Error(`${type.name} no longer stands for a schema. Run class2mcp build again.`);
    return schema;
  };

  /** Visits each value of such a class. `path` is only good during the visit. */
  const forEachValue = (
    parts: Part[],
    state: Hydration,
    visit: (type: Class, json: unknown, path: Path) => void,
  ): void => {
    const walk = (shape: AnyShape | undefined, json: unknown, path: Path): void => {
      if (!shape || json === undefined || !areIn(shape)) return;
      const possible = unionOf(shape, types).possible(json);
      const member = possible.length > 1 ? possible.find((one) => checker.test(one)(json, state)) : possible[0];
      if (!member) return;
      const place = parsedBy(member);
      if (place !== undefined) return visit(catalog.classes[place]!, json, path);
      for (const key of Array.isArray(json) ? json.keys() : Object.keys(isRecord(json) ? json : {})) {
        path.push(key);
        walk(partAt(member, key), ownValue(json as Record<string, unknown>, key as string), path);
        path.pop();
      }
    };
    const partAt = (shape: AnyShape, key: string | number): AnyShape | undefined => {
      if (shape.kind === 'object') return checker.fieldsOf(shape).get(key as string)?.shape ?? shape.rest;
      if (shape.kind === 'tuple') return shape.items[key as number] ?? shape.rest;
      return 'items' in shape ? shape.items : shape.kind === 'map' ? shape.values : undefined;
    };
    for (const { shape, json, path } of parts) walk(shape, json, [...path]);
  };

  return {
    areIn,
    async parse(parts, state) {
      const outputs = (state.parsed = new Map<Class, Map<unknown, unknown>>());
      forEachValue(parts, state, (type, json) => {
        state.spend(200);
        remember(outputs, type, () => new Map()).set(json, undefined);
      });
      const failures = new Map<Class, Map<unknown, Issue[]>>();
      for (const [type, made] of outputs) {
        const failed = await checkEach([...made.keys()], async (json) => {
          const parsed = await parseInput(schemaOf(type), json, state.patterns);
          if (!parsed.issues) made.set(json, withMethods(type, parsed.value));
          return parsed.issues ?? [];
        });
        if (failed.size > 0) failures.set(type, failed);
      }
      const issues: Issue[] = [];
      if (failures.size === 0) return issues;
      forEachValue(parts, state, (type, json, at) => {
        const failed = failures.get(type);
        for (const { path, message } of failed?.get(json) ?? []) issues.push({ path: [...at, ...path], message });
        failed?.delete(json);
      });
      return issues;
    },
  };
}
