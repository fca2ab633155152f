import { isRecord } from '../../api/json.js';
import type { Field, ObjectShape } from '../../catalog/shape.js';
import type { AnyShape } from '../../schema/type-graph.js';
import { unionOf } from '../../schema/union-member.js';
import type { ClassFacts } from '../class-facts.js';

type Plain = Record<string, unknown>;

/**
 * Deletes from our own copy of a result the keys that its declared type keeps back. An instance has lost them already,
 * but a plain object has no class to ask. In a union, a key goes if any member hides it and the likeliest lacks it.
 */
export function dropHiddenKeys(classFacts: ClassFacts, json: unknown, shape: AnyShape | undefined): void {
  if (!shape || typeof json !== 'object' || json === null) return;
  const view = {
    property: ({ name, key = name }: Field) => (json as Plain)[name] ?? (json as Plain)[key],
    kinship: () => 0,
  };
  const members = unionOf(shape, classFacts.types).intended(json, view);
  const [meant] = members;
  if (!meant) return;
  if (Array.isArray(json)) {
    for (const [index, item] of json.entries()) {
      for (const list of members) {
        dropHiddenKeys(
          classFacts,
          item,
          list.kind === 'tuple' ? (list.items[index] ?? list.rest) : 'items' in list ? list.items : undefined,
        );
      }
    }
  }
  if (!isRecord(json)) return;
  const hides = (object: ObjectShape, key: string): boolean =>
    Boolean(
      object.hidden?.includes(key) || classFacts.rulesOf(classFacts.classOf(object), 'output')?.property(key).excluded,
    );
  for (const key of Object.keys(json)) {
    const field = meant.kind === 'object' ? meant.fields.find((one) => one.name === key || one.key === key) : undefined;
    const isHidden = field
      ? hides(meant as ObjectShape, field.key ?? field.name)
      : members.some((member) => member.kind === 'object' && hides(member, key));
    if (isHidden) delete json[key];
    else
      dropHiddenKeys(
        classFacts,
        json[key],
        meant.kind === 'map' ? meant.values : (field?.shape ?? (meant as ObjectShape).rest),
      );
  }
}
