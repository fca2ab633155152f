import type { Leaf } from '../../catalog/shape.js';
import { isContainer, lazily, Memo, remember } from '../../schema/checker.js';
import { expected } from '../../schema/find-issues.js';
import { kindOf } from '../../schema/issues.js';
import { literalsOf } from '../../schema/union-member.js';
import { type AnyShape, asRecord, type UnionMember, membersOf } from '../../schema/type-graph.js';
import { compilePattern, isBigintText, isDateText, isUrlText, toBase64 } from '../../schema/wire-forms.js';
import { classOfValue, type ClassFacts } from '../class-facts.js';
import { MAX_RESULT_DEPTH, Mismatch, sending, tooDeep } from './mismatch.js';
import { dateText, hasToJson, mapItems, propertyOf, toPlain } from './plain.js';
import { planObject, type Send, type Serialisation } from './send-object.js';

/** Gives a result as JSON of its shape. Throws `UnsendableResult`. */
export type Serialise = (value: unknown) => unknown;

/** The JSON for a value of this type, or `undefined` for any other. A database driver may have made the text already. */
function planLeaf(shape: Exclude<Leaf, { kind: 'any' | 'protocol' }>): (value: unknown) => unknown {
  const keep = (fits: (value: unknown) => boolean) => (value: unknown) => (fits(value) ? value : undefined);
  switch (shape.kind) {
    case 'null':
    case 'undefined':
      return (value) => (value === null || value === undefined ? null : undefined);
    case 'string': {
      const pattern = shape.pattern === undefined ? undefined : compilePattern(shape.pattern);
      return (value) => (typeof value === 'string' && pattern?.test(value) !== false ? value : undefined);
    }
    case 'number':
      return keep(shape.integer ? Number.isInteger : Number.isFinite);
    case 'boolean':
      return keep((value) => typeof value === 'boolean');
    case 'enum':
      return keep((value) => shape.values.includes(value as string));
    case 'date':
      return (value) => {
        if (value instanceof Date) return dateText(value);
        return isDateText(value) ? dateText(new Date(value.toUpperCase())) : undefined;
      };
    case 'bigint':
      return (value) =>
        typeof value === 'bigint' || Number.isSafeInteger(value) || isBigintText(value) ? String(value) : undefined;
    case 'bytes':
      return (value) => (value instanceof Uint8Array ? toBase64(value) : undefined);
    case 'url':
      return (value) => (value instanceof URL ? value.href : isUrlText(value) ? value : undefined);
  }
}

/** These also take a string or number, which another member of a union would keep as it is. */
const LENIENT = new Set(['date', 'bigint']);

const isList = (value: unknown): value is Iterable<unknown> => Array.isArray(value) || value instanceof Set;

function nested(send: Send): Send {
  return (value, serialisation) => {
    if (++serialisation.depth > MAX_RESULT_DEPTH) throw tooDeep();
    const sent = send(value, serialisation);
    serialisation.depth--;
    return sent;
  };
}

export function createSerialiser(classFacts: ClassFacts): (shape: AnyShape) => Serialise {
  const { types } = classFacts;
  const plans = new Map<AnyShape, Send>();
  const mismatch = (shape: AnyShape, value: unknown): Mismatch =>
    new Mismatch(`is ${kindOf(value)}, where its type says ${expected(shape, types)}`);

  /** How well an object suits a member. The first that merely fits could be a smaller one, which would drop the rest. */
  const planScore = (shape: UnionMember): ((value: object) => number) => {
    if (shape.kind !== 'object') return (value) => (isList(value) === (shape.kind !== 'map') ? 0 : -Infinity);
    const target = classFacts.classOf(shape);
    const fields = shape.fields.map((field) => ({ key: field.key ?? field.name, literals: literalsOf(field, types) }));
    return (value) => {
      if (isList(value)) return -Infinity;
      let score = target && value instanceof target ? (classOfValue(value) === target ? 2e6 : 1e6) : 0;
      for (const { key, literals } of fields) {
        const found = propertyOf(value as Record<string, unknown>, key);
        if (found !== undefined) score += literals && !literals.includes(found) ? -1000 : 1;
      }
      return score;
    };
  };

  const planUnion = (shape: AnyShape): Send => {
    const members = membersOf(shape, types);
    if (members.some(({ kind }) => kind === 'any')) return plan({ kind: 'any' });
    const isOpen = (member: UnionMember): boolean => isContainer(member) || member.kind === 'protocol';
    const leaves = members
      .filter((member) => !isOpen(member))
      .toSorted((a, b) => Number(LENIENT.has(a.kind)) - Number(LENIENT.has(b.kind)))
      .map((leaf) => planLeaf(leaf as Parameters<typeof planLeaf>[0]));
    const containers = members.filter(isOpen).map((member) => ({ send: plan(member), score: planScore(member) }));
    const tryEach = (value: object, serialisation: Serialisation): unknown => {
      const { depth } = serialisation;
      let first: Mismatch | undefined;
      const ranked = containers.map(({ send, score }) => ({ send, points: score(value) }));
      for (const { send } of ranked.toSorted((a, b) => b.points - a.points || 0)) {
        try {
          return send(value, serialisation);
        } catch (thrown) {
          if (!(thrown instanceof Mismatch) || thrown.isFinal) throw thrown;
          serialisation.depth = depth;
          first ??= thrown;
        }
      }
      return first;
    };
    const asLeaf = (value: unknown): unknown => {
      for (const leaf of leaves) {
        const sent = leaf(value);
        if (sent !== undefined) return sent;
      }
      return undefined;
    };
    return (value, serialisation) => {
      let sent = asLeaf(value);
      if (sent === undefined && leaves.length > 0 && hasToJson(value)) sent = asLeaf(value.toJSON(''));
      if (sent !== undefined) return sent;
      if (typeof value !== 'object' || value === null || containers.length === 0) throw mismatch(shape, value);
      if (containers.length === 1) return containers[0]!.send(value, serialisation);
      sent = serialisation.memo.once(shape, value, () => tryEach(value, serialisation));
      if (sent instanceof Mismatch) throw sent.copy();
      return sent;
    };
  };

  const planList = (shape: AnyShape, send: (items: Iterable<unknown>, serialisation: Serialisation) => unknown): Send =>
    nested((value, serialisation) => {
      const data = hasToJson(value) ? value.toJSON('') : value;
      if (!isList(data)) throw mismatch(shape, data);
      return send(data, serialisation);
    });

  const build = (shape: AnyShape): Send => {
    switch (shape.kind) {
      case 'any':
      case 'protocol':
        return (value, serialisation) => toPlain(classFacts, value, serialisation.depth);
      case 'array':
      case 'set': {
        const each = plan(shape.items);
        return planList(shape, (items, serialisation) => mapItems(items, (item) => each(item, serialisation)));
      }
      case 'tuple': {
        const [each, rest] = [shape.items.map(plan), shape.rest && plan(shape.rest)];
        return planList(shape, (list, serialisation) => {
          const items = [...list];
          while (items.length > shape.required && items.at(-1) === undefined) items.pop();
          if (items.length < shape.required || (!rest && items.length > each.length)) throw mismatch(shape, items);
          return mapItems(items, (item, index) => (each[index] ?? rest!)(item, serialisation));
        });
      }
      case 'map':
        return plan(asRecord(shape));
      case 'object':
        return nested(lazily(() => planObject(classFacts, shape, plan)));
      case 'union':
        return lazily(() => planUnion(shape));
      case 'ref':
        return lazily(() => plan(types[shape.id]!));
      default: {
        const leaf = planLeaf(shape);
        return (value) => {
          let sent = leaf(value);
          if (sent === undefined && hasToJson(value)) sent = leaf(value.toJSON(''));
          if (sent === undefined) throw mismatch(shape, value);
          return sent;
        };
      }
    }
  };

  const plan = (shape: AnyShape): Send => remember(plans, shape, () => build(shape));
  return (shape) => {
    const send = plan(shape);
    return (value) => sending(() => send(value, { depth: 0, memo: new Memo() }));
  };
}
