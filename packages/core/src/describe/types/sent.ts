import { DTO_LIBRARIES } from '../../catalog/dto-libraries.js';
import type { SourceObject, SourceProperty, SourceType } from '../source.js';
import { showsIgnore } from '../select/marks.js';
import { objectMapper } from './map-objects.js';

/** What `toJSON` returns, but still without the properties that the class itself never sends. */
function jsonOf(object: SourceObject, json: SourceObject): SourceObject {
  const ignored = object.properties.filter(showsIgnore);
  if (ignored.length === 0) return json;
  const others = json.properties.filter(({ name }) => !ignored.some((property) => property.name === name));
  return { ...json, properties: [...others, ...ignored] };
}

const showsExpose = ({ decorators }: SourceProperty): boolean =>
  decorators
    .flatMap((use) => [use, ...(use.calls ?? [])])
    .some((use) => DTO_LIBRARIES.some((library) => library.sendsGetter?.(use)));

function sentObject(object: SourceObject): SourceObject {
  let properties: SourceProperty[] | undefined;
  const sentProperty = (property: SourceProperty): SourceProperty => {
    const { name, optional, getter, declaredIn, doc, decorators, location } = property;
    return { name, optional, getter, declaredIn, doc, decorators, location, type: asSent(property.type) };
  };
  // Only `toJSON` or a decorator such as `@Expose` makes a class send a getter.
  const isSent = (property: SourceProperty): boolean =>
    !object.class || !property.accessor || object.json !== undefined || showsExpose(property);
  // Lazy, since types refer to each other.
  return {
    kind: 'object',
    name: object.name,
    class: object.class,
    file: object.file,
    restKeys: object.restKeys,
    get rest() {
      return object.rest && asSent(object.rest);
    },
    get properties() {
      return (properties ??= object.properties.filter(isSent).map(sentProperty));
    },
  };
}

const unfinished = new WeakSet<SourceObject>();

/** A type as a result has it: at every depth, an object with a typed `toJSON` is what that returns. */
export const asSent: (type: SourceType) => SourceType = objectMapper((object) => {
  const { json } = object;
  if (!json || json === object || json.kind === 'any' || json.kind === 'unsupported') return sentObject(object);
  if (json.kind === 'object') return sentObject(jsonOf(object, json));
  // A `toJSON` may give a list of such objects.
  if (unfinished.has(object)) return sentObject(object);
  unfinished.add(object);
  return asSent(json);
});
