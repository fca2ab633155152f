import type { Leaf } from '../../catalog/shape.js';
import { lazily, remember } from '../../schema/checker.js';
import { expected } from '../../schema/find-issues.js';
import { kindOf } from '../../schema/issues.js';
import { isLeaf, leafType } from '../../schema/leaves.js';
import { type AnyShape, asRecord, isContainer } from '../../schema/type-graph.js';
import { unionOf, type View } from '../../schema/union-member.js';
import { dateText } from '../../schema/wire-forms.js';
import { classOfValue, type ClassFacts } from '../class-facts.js';
import { invalidDate, MAX_RESULT_DEPTH, Mismatch, sending, tooDeep } from './mismatch.js';
import { hasToJson, mapItems, propertyOf, sendPlain } from './plain.js';
import { planObject } from './send-object.js';
import { type Send, Serialisation } from './serialisation.js';

/** Gives a result as JSON of its shape. Throws `UnsendableResult`, or `LimitExceeded`. */
export type Serialise = (value: unknown) => unknown;

/** The JSON for a value of one of these types, or for what its `toJSON` gives. `undefined` for any other. */
function planLeaves(leaves: Leaf[]): Send {
  const each = leaves.map((leaf) => {
    const type = leafType(leaf);
    const fits = type.test(leaf);
    return type.send ?? ((value: unknown) => (fits(value) ? value : undefined));
  });
  const hasBytes = leaves.some(({ kind }) => kind === 'bytes');
  const first = (value: unknown): unknown => {
    for (const send of each) {
      const sent = send(value);
      if (sent !== undefined) return sent;
    }
    return undefined;
  };
  const hasDate = leaves.some(({ kind }) => kind === 'date');
  return (value, serialisation) => {
    if (hasBytes) serialisation.checkRoom(value);
    let sent = first(value);
    if (sent === undefined && hasDate && value instanceof Date && !dateText(value)) throw invalidDate();
    if (sent === undefined && each.length > 0 && hasToJson(value)) sent = first(value.toJSON(''));
    return sent === undefined ? undefined : serialisation.scalar(sent);
  };
}

/** An instance of a member's class is that member, whatever properties it has. */
const KINSHIP = { own: 2e6, inherited: 1e6 };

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

  const viewOf = (value: object): View => ({
    property: ({ name, key = name }) => propertyOf(value as Record<string, unknown>, key),
    kinship(member) {
      const type = classFacts.classOf(member);
      return type && value instanceof type ? KINSHIP[classOfValue(value) === type ? 'own' : 'inherited'] : 0;
    },
  });

  const planUnion = (shape: AnyShape): Send => {
    const union = unionOf(shape, types);
    if (union.members.some(({ kind }) => kind === 'any')) return plan({ kind: 'any' });
    const containers = union.members.filter((member) => isContainer(member) || member.kind === 'protocol');
    const asLeaf = planLeaves(union.members.filter((member) => !containers.includes(member)).filter(isLeaf));
    // The likeliest comes first, since one that merely fits could be smaller, and drop the rest. `toJSON` may give any.
    const tryEach = (value: object, serialisation: Serialisation): { sent: unknown; bytes: number } | Mismatch => {
      const [takeBack, before] = [serialisation.mark(), serialisation.bytes];
      let first: Mismatch | undefined;
      for (const member of new Set([...union.intended(value, viewOf(value)), ...containers])) {
        try {
          return { sent: plan(member)(value, serialisation), bytes: serialisation.bytes - before };
        } catch (thrown) {
          if (!(thrown instanceof Mismatch) || thrown.isFinal) throw thrown;
          first ??= thrown;
        } finally {
          takeBack();
        }
      }
      return first!;
    };
    const only = containers.length === 1 ? plan(containers[0]!) : undefined;
    return (value, serialisation) => {
      const leaf = asLeaf(value, serialisation);
      if (leaf !== undefined) return leaf;
      if (typeof value !== 'object' || value === null || containers.length === 0) throw mismatch(shape, value);
      if (only) return only(value, serialisation);
      const outcome = serialisation.once(shape, value, () => tryEach(value, serialisation));
      if (outcome instanceof Mismatch) throw outcome.copy();
      // An object that is met again is made once, but written each time.
      serialisation.spend(outcome.bytes);
      return outcome.sent;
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
        return (value, serialisation) => sendPlain(classFacts, value, serialisation, serialisation.depth);
      case 'array':
      case 'set': {
        const each = plan(shape.items);
        return planList(shape, (items, serialisation) =>
          mapItems(items, serialisation, (item) => each(item, serialisation)),
        );
      }
      case 'tuple': {
        const [each, rest] = [shape.items.map(plan), shape.rest && plan(shape.rest)];
        return planList(shape, (list, serialisation) => {
          const items = [...list];
          while (items.length > shape.required && items.at(-1) === undefined) items.pop();
          if (items.length < shape.required || (!rest && items.length > each.length)) throw mismatch(shape, items);
          return mapItems(items, serialisation, (item, index) => (each[index] ?? rest!)(item, serialisation));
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
        const send = planLeaves([shape]);
        return (value, serialisation) => {
          const sent = send(value, serialisation);
          if (sent === undefined) throw mismatch(shape, value);
          return sent;
        };
      }
    }
  };

  const plan = (shape: AnyShape): Send => remember(plans, shape, () => build(shape));
  return (shape) => {
    const send = plan(shape);
    return (value) => sending(() => send(value, new Serialisation(classFacts.options)));
  };
}
