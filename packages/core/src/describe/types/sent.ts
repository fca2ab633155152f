import type { SourceDecorator, SourceObject, SourceProperty, SourceType } from '../source.js';
import { showsIgnore } from '../select/marks.js';
import { alternatives } from './reading.js';

const made = new WeakMap<SourceType, SourceType>();

/** What `toJSON` returns, but still without the properties that the class itself never sends. */
function jsonOf(object: SourceObject, json: SourceObject): SourceObject {
  const ignored = object.properties.filter(showsIgnore);
  if (ignored.length === 0) return json;
  const others = json.properties.filter(({ name }) => !ignored.some((property) => property.name === name));
  return { ...json, properties: [...others, ...ignored] };
}

const showsExpose = ({ decorators }: SourceProperty): boolean =>
  (decorators as SourceDecorator[]).some((use) => [use, ...(use.calls ?? [])].some(({ name }) => name === 'Expose'));

function sentObject(object: SourceObject): SourceObject {
  let properties: SourceProperty[] | undefined;
  const sentProperty = (property: SourceProperty): SourceProperty => {
    const { name, optional, getter, declaredIn, doc, decorators, location } = property;
    return { name, optional, getter, declaredIn, doc, decorators, location, type: asSent(property.type) };
  };
  // Only `toJSON` or class-transformer's `@Expose` makes a class send a getter.
  const isSent = (property: SourceProperty): boolean =>
    !object.class || !property.accessor || object.json !== undefined || showsExpose(property);
  // Lazy, since types refer to each other.
  return {
    kind: 'object',
    name: object.name,
    class: object.class,
    restKeys: object.restKeys,
    get rest() {
      return object.rest && asSent(object.rest);
    },
    get properties() {
      return (properties ??= object.properties.filter(isSent).map(sentProperty));
    },
  };
}

/** A type as a result has it: at every depth, an object with a typed `toJSON` is what that returns. */
export function asSent(type: SourceType): SourceType {
  if (made.has(type)) return made.get(type)!;
  const keep = <T extends SourceType>(sent: T): T => (made.set(type, sent), sent);
  switch (type.kind) {
    case 'object': {
      const { json } = type;
      const own = keep(sentObject(type));
      if (!json || json === type || json.kind === 'any' || json.kind === 'unsupported') return own;
      return keep(json.kind === 'object' ? sentObject(jsonOf(type, json)) : asSent(json));
    }
    case 'array':
    case 'set':
      return Object.assign(keep({ ...type }), { items: asSent(type.items) });
    case 'map':
      return Object.assign(keep({ ...type }), { values: asSent(type.values) });
    case 'tuple':
      return Object.assign(keep({ ...type }), { items: type.items.map(asSent), rest: type.rest && asSent(type.rest) });
    case 'union':
      return Object.assign(keep({ ...type }), { members: type.members.map(asSent).flatMap(alternatives) });
    default:
      return type;
  }
}
