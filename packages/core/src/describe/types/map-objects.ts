import type { SourceObject, SourceType } from '../source.js';
import { alternatives } from './reading.js';

/**
 * Gives a function that copies a type with each object in it replaced, without looking into those objects. One type
 * gets one copy, so a type that holds itself still does.
 */
export function objectMapper(replace: (object: SourceObject) => SourceType): (type: SourceType) => SourceType {
  const made = new WeakMap<SourceType, SourceType>();
  const map = (type: SourceType): SourceType => {
    if (made.has(type)) return made.get(type)!;
    const keep = <T extends SourceType>(copy: T): T => (made.set(type, copy), copy);
    switch (type.kind) {
      case 'object':
        return keep(replace(type));
      case 'array':
      case 'set':
        return Object.assign(keep({ ...type }), { items: map(type.items) });
      case 'map':
        return Object.assign(keep({ ...type }), { values: map(type.values) });
      case 'tuple':
        return Object.assign(keep({ ...type }), { items: type.items.map(map), rest: type.rest && map(type.rest) });
      case 'union':
        return Object.assign(keep({ ...type }), { members: type.members.map(map).flatMap(alternatives) });
      default:
        return type;
    }
  };
  return map;
}

/** An object that is read apart from the one it copies. It inherits the rest, which may be costly to read. */
export const variantOf = (object: SourceObject, changes: Partial<SourceObject>): SourceObject =>
  Object.create(object, Object.getOwnPropertyDescriptors(changes)) as SourceObject;
