import type { RouteAddress } from '../../catalog/route.js';
import type { RouteCall, RoutePlace, WithheldKey } from '../../catalog/route-call.js';
import type { SourceObject, SourceProperty, SourceType } from '../source.js';
import { showsIgnore } from '../select/marks.js';
import { objectsIn } from '../types/reading.js';
import type { RequestInput } from './request-input.js';

function objectsReached(type: SourceType): SourceObject[] {
  const found = new Set(objectsIn(type));
  for (const { properties, rest } of found) {
    const below = [...properties.map((property) => property.type), ...(rest ? [rest] : [])];
    for (const object of below.flatMap((each) => objectsIn(each))) found.add(object);
  }
  return [...found];
}

/** A serialiser may or may not have applied `@Expose({ name })`. */
function namesOf({ name, decorators }: SourceProperty): string[] {
  const exposed = decorators.find((use) => use.name === 'Expose')?.args[0] as { name?: string } | undefined;
  return exposed?.name ? [name, exposed.name] : [name];
}

function withheldKeys(result: SourceType): WithheldKey[] {
  const objects = objectsReached(result);
  const keysOf = ({ properties }: SourceObject): string[] => properties.flatMap(namesOf);
  const keeps = ({ properties }: SourceObject, key: string): boolean =>
    properties.some((property) => namesOf(property).includes(key) && !showsIgnore(property));
  return objects.flatMap((object) =>
    object.properties
      .filter((property) => showsIgnore(property))
      .flatMap(namesOf)
      .map((key) => ({ key, of: keysOf(object), keptIn: objects.filter((other) => keeps(other, key)).map(keysOf) })),
  );
}

function placesOfInput(inputs: RequestInput[], { verb }: RouteAddress): RouteCall['input'] {
  const keysIn = (where: RoutePlace['in']): string[] =>
    inputs
      .filter(({ place }) => place.in === where)
      .flatMap(
        ({ place, source }) =>
          place.key ?? objectsIn(source.type).flatMap(({ properties }) => properties.flatMap(namesOf)),
      );
  const hasBody = inputs.some(({ place }) => place.in === 'body') || ['POST', 'PUT', 'PATCH'].includes(verb);
  const [header, file] = [keysIn('header'), keysIn('file')];
  return {
    query: keysIn('query'),
    body: keysIn('body'),
    ...(header.length > 0 && { header }),
    ...(file.length > 0 && { file }),
    others: hasBody ? 'body' : 'query',
  };
}

/** What a route's entry says besides the route's address and its parameters. */
export function callDetails(
  address: RouteAddress,
  inputs: RequestInput[],
  result: SourceType,
  hasInput: boolean,
): Partial<RouteCall> {
  const withheld = withheldKeys(result);
  return { ...(hasInput && { input: placesOfInput(inputs, address) }), ...(withheld.length > 0 && { withheld }) };
}
