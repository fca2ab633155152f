import type { RouteAddress } from '../../catalog/route.js';
import type { RouteCall, WithheldKey } from '../../catalog/route-call.js';
import type { SourceObject, SourceProperty, SourceType } from '../source.js';
import { showsIgnore } from '../select/marks.js';
import { objectsIn } from '../types/reading.js';
import type { RequestInput } from './inputs.js';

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
  const keysIn = (where: 'query' | 'body'): string[] =>
    inputs
      .filter(({ place }) => place.in === where)
      .flatMap(
        ({ place, source }) =>
          place.key ?? objectsIn(source.type).flatMap(({ properties }) => properties.flatMap(namesOf)),
      );
  const hasBody = inputs.some(({ place }) => place.in === 'body') || ['POST', 'PUT', 'PATCH'].includes(verb);
  return { query: keysIn('query'), body: keysIn('body'), others: hasBody ? 'body' : 'query' };
}

/** All that the run half needs of a route, besides its parameters. */
export function callOf(
  address: RouteAddress,
  inputs: RequestInput[],
  result: SourceType,
  hasInput: boolean,
): RouteCall {
  const isList = ({ source: { type } }: RequestInput): boolean =>
    (type.kind === 'union' ? type.members : [type]).some(({ kind }) => kind === 'array');
  const jsonKeys = inputs
    .filter((input) => input.json && !isList(input) && objectsIn(input.source.type).length > 0)
    .map(({ place }) => place.key!);
  const withheld = withheldKeys(result);
  return {
    ...address,
    ...(hasInput && { input: placesOfInput(inputs, address) }),
    ...(jsonKeys.length > 0 && { jsonKeys }),
    ...(withheld.length > 0 && { withheld }),
  };
}
