import { type Class, isRecord } from '../../api/json.js';
import type { ObjectShape } from '../../catalog/shape.js';
import { type Checker, isContainer, lazily, remember } from '../../schema/checker.js';
import { intendedMembers } from '../../schema/union-member.js';
import { type AnyShape, containing, type UnionMember, membersOf } from '../../schema/type-graph.js';
import { isBase64, isBigintText, isDateText, isUrlText } from '../../schema/wire-forms.js';
import { classOfValue, type ClassFacts } from '../class-facts.js';
import { type ClassPicker, type Hydrate, type Hydrator, planInstance } from './instance.js';

const NEEDS_WORK = new Set(['date', 'bigint', 'bytes', 'url', 'set', 'map', 'undefined']);
const OPEN: ObjectShape = { kind: 'object', fields: [], rest: { kind: 'any' } };

const isPlain = (value: unknown): value is Record<string, unknown> => isRecord(value) && !classOfValue(value);
const same: Hydrate = (value) => value;

/** Where a value fits several members, the lowest rank has it: a string stays one if it may, and `null` stays `null`. */
function rank(member: UnionMember): number {
  if (member.kind === 'bytes') return 2;
  return NEEDS_WORK.has(member.kind) ? 1 : 0;
}

export function createHydrator(classFacts: ClassFacts, checker: Checker): Hydrator {
  const { types } = classFacts;
  const needsWork = containing(types, (shape) =>
    shape.kind === 'object'
      ? shape.class !== undefined || shape.fields.some((field) => field.key !== undefined)
      : NEEDS_WORK.has(shape.kind),
  );
  const plans = new Map<AnyShape, Hydrate>();
  const instances = new Map<ObjectShape, Map<Class | undefined, Hydrate>>();

  const planObject = (shape: ObjectShape, pick?: ClassPicker): Hydrate => {
    const declared = classFacts.classOf(shape);
    const byClass = remember(instances, shape, () => new Map());
    return (value, memo) => {
      if (!isPlain(value)) return value;
      const picked = pick?.(value);
      const target = picked && (!declared || picked.prototype instanceof declared) ? picked : declared;
      return remember(byClass, target, () => planInstance(hydrator, shape, target))(value, memo);
    };
  };

  const planUnion = (shape: AnyShape, pick?: ClassPicker): Hydrate => {
    const members = membersOf(shape, types).toSorted((a, b) => rank(a) - rank(b));
    const each = new Map(members.map((member) => [member, plan(member, pick) ?? same]));
    const containers = members.filter(isContainer);
    return (value, memo) => {
      const fits = (member: UnionMember): boolean => checker.test(member)(value, memo);
      let chosen: UnionMember | undefined;
      if (typeof value !== 'object' || value === null) chosen = members.find(fits);
      else if (containers.length === 1) [chosen] = containers;
      else {
        const meant = intendedMembers(shape, value, types);
        chosen = members.find((member) => meant.includes(member) && fits(member)) ?? meant[0];
      }
      return chosen ? each.get(chosen)!(value, memo) : value;
    };
  };

  const build = (shape: AnyShape, pick?: ClassPicker): Hydrate => {
    const inner = (part: AnyShape | undefined): Hydrate => (part && plan(part, pick)) ?? same;
    switch (shape.kind) {
      case 'undefined':
        return (value) => value ?? undefined;
      case 'date':
        return (value) => (isDateText(value) ? new Date(value.toUpperCase()) : value);
      case 'bigint':
        return (value) => (isBigintText(value) ? BigInt(value) : value);
      case 'url':
        return (value) => (isUrlText(value) ? new URL(value) : value);
      case 'bytes':
        return (value) => {
          if (!isBase64(value)) return value;
          return shape.as === 'Buffer' ? Buffer.from(value, 'base64') : new Uint8Array(Buffer.from(value, 'base64'));
        };
      case 'array':
      case 'set': {
        const each = inner(shape.items);
        return (value, memo) => {
          if (!Array.isArray(value)) return value;
          const items = value.map((item) => each(item, memo));
          return shape.kind === 'set' ? new Set(items) : items;
        };
      }
      case 'map': {
        const each = inner(shape.values);
        return (value, memo) =>
          isPlain(value) ? new Map(Object.entries(value).map(([key, item]) => [key, each(item, memo)])) : value;
      }
      case 'tuple': {
        const [items, rest] = [shape.items.map(inner), inner(shape.rest)];
        return (value, memo) =>
          Array.isArray(value) ? value.map((item, at) => (items[at] ?? rest)(item, memo)) : value;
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
        const deep: Hydrate = (value, memo) =>
          Array.isArray(value) ? value.map((item) => deep(item, memo)) : object(value, memo);
        return deep;
      }
      default:
        return same;
    }
  };

  const plan: Hydrator['plan'] = (shape, pick) => {
    if (pick) return build(shape, pick);
    return needsWork(shape) ? remember(plans, shape, () => build(shape)) : undefined;
  };

  const hydrator: Hydrator = { classFacts, checker, plan };
  return hydrator;
}
