import { File } from 'node:buffer';
import { type Class, isRecord } from '../../api/json.js';
import { isFileShape } from '../../catalog/file-argument.js';
import type { Leaf, ObjectShape } from '../../catalog/shape.js';
import { type Checker, lazily, remember } from '../../schema/checker.js';
import { isLeaf, leafType } from '../../schema/leaves.js';
import { type AnyShape, containing } from '../../schema/type-graph.js';
import { unionOf } from '../../schema/union-member.js';
import { classOfValue, type ClassFacts } from '../class-facts.js';
import { parsedBy } from './class-schemas.js';
import { fileOf } from './file.js';
import { type ClassPicker, type Hydrate, type Hydrator, planInstance } from './instance.js';

const OPEN: ObjectShape = { kind: 'object', fields: [], rest: { kind: 'any' } };

/** About what a date, a set, a map or a URL takes in memory, besides its content. */
const BUILT_IN_BYTES = 160;

const isPlain = (value: unknown): value is Record<string, unknown> => isRecord(value) && !classOfValue(value);
const same: Hydrate = (value) => value;

/** Whether the value of a shape is something else than its JSON, whatever it holds. */
function isMade(shape: AnyShape): boolean {
  if (parsedBy(shape) !== undefined) return true;
  if (isLeaf(shape)) return leafType(shape).revive !== undefined;
  if (shape.kind !== 'object') return shape.kind === 'set' || shape.kind === 'map';
  return shape.class !== undefined || shape.fields.some((field) => field.key !== undefined) || isFileShape(shape);
}

function planLeaf(shape: Leaf): Hydrate {
  const type = leafType(shape);
  const fits = type.test(shape);
  if (!type.revive) return same;
  return (value, state) => {
    if (!fits(value)) return value;
    state.spend(BUILT_IN_BYTES);
    return type.revive!(value as string, shape);
  };
}

const toFile: Hydrate = (value, state) => {
  if (!isPlain(value)) return value;
  state.spend(8 * BUILT_IN_BYTES);
  const { name, mimeType, bytes } = fileOf(value);
  return new File([bytes], name, { type: mimeType });
};

export function createHydrator(classFacts: ClassFacts, checker: Checker): Hydrator {
  const { types, catalog } = classFacts;
  const needsWork = containing(types, isMade);
  const plans = new Map<AnyShape, Hydrate>();
  const instances = new Map<ObjectShape, Map<Class | undefined, Hydrate>>();

  const planObject = (shape: ObjectShape, pick?: ClassPicker): Hydrate => {
    const declared = classFacts.classOf(shape);
    const byClass = remember(instances, shape, () => new Map());
    return (value, state) => {
      if (!isPlain(value)) return value;
      const picked = pick?.(value);
      const target = picked && (!declared || picked.prototype instanceof declared) ? picked : declared;
      return remember(byClass, target, () => planInstance(hydrator, shape, target))(value, state);
    };
  };

  const planUnion = (shape: AnyShape, pick?: ClassPicker): Hydrate => {
    const union = unionOf(shape, types);
    const each = new Map(union.members.map((member) => [member, plan(member, pick) ?? same]));
    return (value, state) => {
      const possible = union.possible(value);
      const isOnly = possible.length === 1 && typeof value === 'object' && value !== null;
      // What a transform has made may fit no member.
      const chosen = isOnly
        ? possible[0]
        : (possible.find((member) => checker.test(member)(value, state)) ?? union.intended(value)[0]);
      return chosen ? each.get(chosen)!(value, state) : value;
    };
  };

  const build = (shape: AnyShape, pick?: ClassPicker): Hydrate => {
    const inner = (part: AnyShape | undefined): Hydrate => (part && plan(part, pick)) ?? same;
    const place = parsedBy(shape);
    if (place !== undefined) {
      return (value, { parsed }) => {
        const outputs = parsed?.get(catalog.classes[place]!);
        return outputs?.has(value) ? outputs.get(value) : value;
      };
    }
    if (isFileShape(shape as ObjectShape)) return toFile;
    switch (shape.kind) {
      case 'array':
      case 'set': {
        const each = inner(shape.items);
        return (value, state) => {
          if (!Array.isArray(value)) return value;
          const items = value.map((item) => each(item, state));
          if (shape.kind === 'array') return items;
          state.spend(BUILT_IN_BYTES);
          return new Set(items);
        };
      }
      case 'map': {
        const each = inner(shape.values);
        return (value, state) => {
          if (!isPlain(value)) return value;
          state.spend(BUILT_IN_BYTES);
          return new Map(Object.entries(value).map(([key, item]) => [key, each(item, state)]));
        };
      }
      case 'tuple': {
        const [items, rest] = [shape.items.map(inner), inner(shape.rest)];
        return (value, state) =>
          Array.isArray(value) ? value.map((item, at) => (items[at] ?? rest)(item, state)) : value;
      }
      case 'union':
        return lazily(() => planUnion(shape, pick));
      case 'object':
        // On a record of DTOs, `@Type` means the values, whose shape names the class already.
        return planObject(
          shape,
          shape.fields.length === 0 && shape.rest && shape.rest.kind !== 'any' ? undefined : pick,
        );
      case 'ref':
        return lazily(() => inner(types[shape.id]));
      case 'any': {
        const object = planObject(OPEN, pick);
        const deep: Hydrate = (value, state) =>
          Array.isArray(value) ? value.map((item) => deep(item, state)) : object(value, state);
        return deep;
      }
      default:
        return planLeaf(shape);
    }
  };

  const plan: Hydrator['plan'] = (shape, pick) => {
    if (pick) return build(shape, pick);
    return needsWork(shape) ? remember(plans, shape, () => build(shape)) : undefined;
  };

  const hydrator: Hydrator = { classFacts, checker, plan };
  return hydrator;
}
