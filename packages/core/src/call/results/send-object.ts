import { isRecord } from '../../api/json.js';
import { ANY_OBJECT, type Field, type ObjectShape, type TypeTable } from '../../catalog/shape.js';
import { kindOf } from '../../schema/issues.js';
import { compilePattern } from '../../schema/patterns.js';
import { isAlwaysSent } from '../../schema/publish.js';
import { type AnyShape, membersOf } from '../../schema/type-graph.js';
import { put, type ClassFacts } from '../class-facts.js';
import { Mismatch } from './mismatch.js';
import { standInFor } from './odd-values.js';
import {
  entriesOf,
  hasToJson,
  isSerialised,
  isWithheld,
  propertyOf,
  sendPlain,
  transformed,
  type View,
  viewOf,
  withType,
} from './plain.js';
import type { Send, Serialisation } from './serialisation.js';

/** A `@Transform` may give a result's property any type, and often does. One on a string is taken to give a string. */
export function isOpenField(classFacts: ClassFacts, object: ObjectShape, field: Field): boolean {
  const { name, key = name, shape } = field;
  const rules = classFacts.rulesOf(classFacts.classOf(object), 'output');
  if (!field.transformed && !rules?.property(key).transform) return false;
  return !membersOf(shape, classFacts.types).every(({ kind }) => ['string', 'null', 'undefined', 'any'].includes(kind));
}

/** The JSON types of a shape's values, and of its lists' items. None if it admits all. */
function kindsOf(shape: AnyShape, types: TypeTable): Set<string> | undefined {
  const members = membersOf(shape, types).flatMap((member) =>
    member.kind === 'array' || member.kind === 'set' ? membersOf(member.items, types) : [member],
  );
  const kinds = new Set(members.map((member) => (member.kind === 'enum' ? typeof member.values[0] : member.kind)));
  return kinds.has('any') ? undefined : kinds;
}

export function planObject(classFacts: ClassFacts, shape: ObjectShape, plan: (shape: AnyShape) => Send): Send {
  const { types } = classFacts;
  const declared = classFacts.classOf(shape);
  const declaredRules = classFacts.rulesOf(declared, 'output');
  const fields = shape.fields.map((field) => ({
    name: field.name,
    key: field.key ?? field.name,
    send: plan(field.shape),
    required: isAlwaysSent(shape, field, types),
    isOpen: isOpenField(classFacts, shape, field),
    ofClass: declared !== undefined || field.ofClass,
    kinds: kindsOf(field.shape, types),
    takesNull: membersOf(field.shape, types).some(({ kind }) => kind === 'null' || kind === 'any'),
    // The object may be of another class, which does not repeat the declared one's `@Exclude`.
    excluded: declaredRules?.property(field.key ?? field.name).excluded,
  }));
  const taken = new Set([...fields.flatMap(({ name, key }) => [name, key]), ...(shape.hidden ?? [])]);
  const rest = shape.rest && plan(shape.rest);
  const restKeys = shape.restKeys === undefined ? undefined : compilePattern(shape.restKeys);

  const sendField = (field: (typeof fields)[number], view: View, serialisation: Serialisation): unknown => {
    const { key } = field;
    const { data, original } = view;
    let found: unknown;
    let value: unknown;
    if (!field.excluded && !isWithheld(view, key)) {
      found = !field.ofClass || isSerialised(view, key) ? propertyOf(data, key) : undefined;
      value = transformed(view, key, found);
      // `toJSON`, or the method itself, may have called `instanceToPlain` already.
      const renamed = view.rules?.property(key).name;
      if (value === undefined && renamed && !(key in data)) value = propertyOf(data, renamed);
    }
    if (value === undefined || (value === null && !field.takesNull)) {
      if (field.required) throw new Mismatch(value === null ? 'is null, which its type does not admit' : 'is missing');
      return undefined;
    }
    const keepsType = !field.isOpen || (value === found && data === original);
    value = withType(view, key, value, field.kinds);
    if (keepsType) return field.send(value, serialisation);
    const takeBack = serialisation.mark();
    try {
      return field.send(value, serialisation);
    } catch (thrown) {
      if (!(thrown instanceof Mismatch) || thrown.isFinal) throw thrown;
      takeBack();
      return sendPlain(classFacts, value, serialisation, serialisation.depth);
    }
  };

  return (given, serialisation) => {
    const value = rest && fields.length === 0 && isRecord(given) ? standInFor(given) : given;
    const data = hasToJson(value) ? value.toJSON('') : value;
    if (!isRecord(data) || data instanceof Set || data instanceof Promise) {
      const isList = Array.isArray(data) || data instanceof Set;
      if (isList && shape.name === ANY_OBJECT) return sendPlain(classFacts, data, serialisation, serialisation.depth);
      throw new Mismatch(
        `is ${data instanceof Promise ? 'a promise' : kindOf(data instanceof Set ? [] : data)}, not an object`,
      );
    }
    const view = viewOf(classFacts, value as object, data, declared);
    const sent: Record<string, unknown> = {};
    let at = '';
    serialisation.spend(2);
    try {
      for (const field of fields) {
        at = field.name;
        const item = sendField(field, view, serialisation);
        if (item === undefined) continue;
        serialisation.spend(at.length + 3);
        put(sent, at, item);
      }
      if (!rest) return sent;
      at = '*';
      for (const [key, name, item] of entriesOf(view)) {
        if (item === undefined || taken.has(key) || taken.has(name) || restKeys?.test(name) === false) continue;
        const made = declaredRules?.property(key).excluded ? undefined : rest(item, serialisation);
        if (made === undefined) continue;
        serialisation.spend(name.length + 3);
        put(sent, name, made);
      }
      return sent;
    } catch (thrown) {
      throw Mismatch.below(at, thrown);
    }
  };
}
