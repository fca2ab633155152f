import type { ListOf, MapOf, SourceType, TupleOf } from '@class2mcp/core/internal';
import {
  type CheckerSymbol,
  each,
  ElementFlags,
  type Task,
  type Type,
  TypeFlags,
  type TypeReference,
} from '../compiler/typescript.js';
import { anchored, patternOf } from './primitives.js';
import { ANY, NEVER, type Site, unsupported, type Walk } from './walk.js';
import { isPlatform } from './well-known.js';

const LISTS = new Map<string, 'array' | 'set'>([
  ['Array', 'array'],
  ['ReadonlyArray', 'array'],
  ['Set', 'set'],
  ['ReadonlySet', 'set'],
]);

export function listOf(walk: Walk, kind: 'array' | 'set', item: Type, site: Site): SourceType {
  const list: ListOf<SourceType> = { kind, items: ANY };
  walk.later(
    (function* () {
      const items = yield* walk.read(item, site);
      // `never[]` is what the checker calls a `[]` that it knows nothing about.
      list.items = items === NEVER ? ANY : items;
    })(),
  );
  return list;
}

function* readMap(walk: Walk, [key, value]: readonly Type[], site: Site): Task<SourceType> {
  const keys = key!.flags & TypeFlags.Object ? NEVER : yield* walk.read(key!, {});
  const members = keys.kind === 'union' ? keys.members : [keys];
  const isText = (type: SourceType): boolean =>
    type.kind === 'string' || type.kind === 'any' || (type.kind === 'enum' && typeof type.values[0] === 'string');
  if (!members.every(isText)) return unsupported('a Map whose keys are not strings');
  const pattern = anchored(yield* patternOf(key!));
  const map: MapOf<SourceType> = { kind: 'map', values: ANY, ...(pattern && { keys: pattern }) };
  walk.later(
    (function* () {
      map.values = yield* walk.read(value!, site);
    })(),
  );
  return map;
}

function* readTuple(walk: Walk, type: Type, site: Site): Task<SourceType> {
  if (!type.isTupleType()) return ANY;
  const { elementFlags, fixedLength } = yield* type.getTarget.gen();
  if (elementFlags.length > fixedLength + 1) return unsupported('a tuple with items after its rest element');
  const required = elementFlags.filter((flags) => flags & ElementFlags.Required).length;
  const tuple: TupleOf<SourceType> = { kind: 'tuple', items: [], required };
  walk.later(
    (function* () {
      const types = (yield* walk.reader.checker.getTypeArguments.gen(type)).slice(0, elementFlags.length);
      const items = yield* each(types, (item, index) =>
        walk.readAll([item], site, Boolean(elementFlags[index]! & ElementFlags.Optional)),
      );
      tuple.items = items.slice(0, fixedLength);
      const rest = items[fixedLength];
      // The rest of `[string, ...T]` is a whole list.
      if (rest) tuple.rest = elementFlags[fixedLength]! & ElementFlags.Variadic ? ANY : rest;
    })(),
  );
  return tuple;
}

/** A subclass or `Readonly` of a `Map` or `Set`, whose iterators tell what it holds. */
export function* readLikeMapOrSet(
  walk: Walk,
  properties: Map<string, CheckerSymbol>,
  site: Site,
): Task<SourceType | undefined> {
  const { checker } = walk.reader;
  const [key, value] = yield* each(['keys', 'values'], function* (name) {
    const method = properties.get(name);
    const [signature] = method ? yield* (yield* checker.getTypeOfSymbol.gen(method)).getCallSignatures.gen() : [];
    const iterator = signature && (yield* signature.getReturnType.gen());
    return iterator?.isTypeReference() ? (yield* checker.getTypeArguments.gen(iterator))[0] : undefined;
  });
  if (!key || !value || properties.has('append')) return undefined;
  return properties.has('get') ? yield* readMap(walk, [key, value], site) : listOf(walk, 'set', value, site);
}

export function isArraySymbol(symbol: CheckerSymbol | undefined): boolean {
  return LISTS.get(symbol?.name ?? '') === 'array' && isPlatform(symbol);
}

/** Reads an array, tuple, set or map. None for any other type. */
export function* readCollection(
  walk: Walk,
  type: Type,
  symbol: CheckerSymbol | undefined,
  site: Site,
): Task<SourceType | undefined> {
  if (type.isTupleType()) return yield* readTuple(walk, type, site);
  const name = symbol?.name ?? '';
  const isMap = name === 'Map' || name === 'ReadonlyMap';
  if (!(isMap || LISTS.has(name)) || !isPlatform(symbol)) return undefined;
  const types = yield* walk.reader.checker.getTypeArguments.gen(type as TypeReference);
  return isMap ? yield* readMap(walk, types, site) : listOf(walk, LISTS.get(name)!, types[0]!, site);
}
