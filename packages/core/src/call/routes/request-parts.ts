import { ToolError } from '../../api/errors/tool-error.js';
import type { OpenCatalog, ToolEntry } from '../../catalog/catalog.js';
import { isRecord } from '../../api/json.js';
import type { RoutePlace } from '../../catalog/route-call.js';
import { dereference, type Field, type ObjectShape, type Shape, type TypeTable } from '../../catalog/shape.js';
import type { PathValues } from './fill-path.js';
import { parsePath, variablesOf } from './path-pattern.js';
import type { QueryValue } from './query.js';

export interface RequestParts {
  path: PathValues;
  query: Map<string, QueryValue>;
  /** `undefined` sends none. */
  body: unknown;
}

type Arguments = Record<string, unknown>;

const own = (object: Arguments, key: string): unknown => (Object.hasOwn(object, key) ? object[key] : undefined);

/** The member of a union that a value is likely to be. */
function memberFor(value: unknown, shape: Shape, types: TypeTable): Shape | ObjectShape | undefined {
  const found = dereference(shape, types);
  if (found.kind !== 'union') return found;
  return found.members
    .map((member) => dereference(member, types))
    .find((member) => {
      if (!isRecord(value)) return ['array', 'set', 'tuple'].includes(member.kind);
      if (member.kind !== 'object') return member.kind === 'map';
      const fits = (key: string): boolean => member.fields.some(({ name }) => name === key);
      return member.rest !== undefined || Object.keys(value).every(fits);
    });
}

/** Gives back the names that the application knows to the properties that were renamed for the model. */
function asSent(value: unknown, shape: Shape | undefined, types: TypeTable): unknown {
  const found = shape && typeof value === 'object' && value !== null ? memberFor(value, shape, types) : undefined;
  if (Array.isArray(value)) {
    if (found?.kind === 'tuple') return value.map((item, at) => asSent(item, found.items[at] ?? found.rest, types));
    return found?.kind === 'array' || found?.kind === 'set'
      ? value.map((item) => asSent(item, found.items, types))
      : value;
  }
  if (found?.kind !== 'object' && found?.kind !== 'map') return value;
  const entries = Object.entries(value as Arguments).map(([key, item]) => {
    if (found.kind === 'map') return [key, asSent(item, found.values, types)];
    const field = found.fields.find(({ name }) => name === key);
    return [field?.sentAs ?? key, asSent(item, field?.shape ?? found.rest, types)];
  });
  return Object.fromEntries(entries);
}

/** A query DTO's `@Transform` that calls `JSON.parse` wants JSON text, whatever the query parser could read. */
function parsesJson(object: ObjectShape, field: Field, { classes, libraries }: OpenCatalog): boolean {
  type Storage = {
    findTransformMetadatas(target: unknown, key: string, direction: 0): { transformFn: () => unknown }[];
  };
  const storage = (libraries.transformerStorage as { defaultMetadataStorage?: Storage } | undefined)
    ?.defaultMetadataStorage;
  if (!storage || object.class === undefined) return false;
  const transforms = storage.findTransformMetadatas(classes[object.class], field.key ?? field.name, 0);
  return transforms.some(({ transformFn }) => /JSON\.parse|(?:parse|from)Json/i.test(String(transformFn)));
}

function placeOfInput({ route }: ToolEntry, key: string): RoutePlace {
  const { query = [], body = [], others = 'query' } = route!.input ?? {};
  if (variablesOf(parsePath(route!.path)).some(({ name }) => name === key)) return { in: 'path', key };
  if (query.includes(key)) return { in: 'query', key };
  return { in: body.includes(key) ? 'body' : others, key };
}

function placesOfKeys({ parameters }: ToolEntry, types: TypeTable): RoutePlace[] {
  return parameters.flatMap((parameter) => {
    if (parameter.from === 'argument') return parameter.place?.key === undefined ? [] : [parameter.place];
    if (parameter.from !== 'flattened' || !parameter.place) return [];
    const { fields } = dereference(parameter.object, types) as ObjectShape;
    return fields.map((field) => ({ ...parameter.place!, key: field.sentAs ?? field.name }));
  });
}

/** Sorts a call's arguments into the path, the query and the body. */
export function requestPartsOf(entry: ToolEntry, args: Arguments, catalog: OpenCatalog): RequestParts {
  const { types } = catalog.data;
  const parts: RequestParts = { path: new Map(), query: new Map(), body: undefined };
  const putKey = (place: RoutePlace['in'], key: string, argument: string, value: unknown, json = false): void => {
    if (place === 'path') parts.path.set(key, { argument, value });
    else if (place === 'query') parts.query.set(key, { value, json: json || entry.route!.jsonKeys?.includes(key) });
    else parts.body = { ...(parts.body as Arguments | undefined), [key]: value };
  };
  const putWhole = (place: RoutePlace['in'], argument: string, value: unknown): void => {
    if (place === 'body' && (!isRecord(value) || parts.body === undefined)) parts.body = isRecord(value) ? {} : value;
    if (!isRecord(value)) return;
    // An open object must not get round the schema of an argument that has a key to itself.
    const reserved = placesOfKeys(entry, types).filter((other) => other.in === place);
    for (const [key, item] of Object.entries(value)) {
      if (reserved.some((other) => key === other.key || (place === 'query' && key.startsWith(`${other.key}[`)))) {
        throw new ToolError(`${argument}.${key}: is an argument of its own, so give it there.`);
      }
      // Middleware such as method-override runs the route of another verb for this key.
      if (key === '_method') throw new ToolError(`${argument}._method: could choose another route, so it is not sent.`);
      if (place === 'body')
        Object.defineProperty(parts.body, key, { value: item, enumerable: true, configurable: true });
      else putKey(place, key, argument, item);
    }
  };
  const valueOf = (field: Field): unknown => asSent(own(args, field.name), field.shape, types);

  for (const parameter of entry.parameters) {
    if (parameter.from === 'input') {
      if (entry.route!.input?.others === 'body') parts.body = {};
      for (const [key, value] of Object.entries(args)) putKey(placeOfInput(entry, key).in, key, key, value);
    } else if (parameter.from === 'argument' && parameter.place) {
      const { field, place } = parameter;
      const value = valueOf(field);
      if (value === undefined) continue;
      if (place.key === undefined) putWhole(place.in, field.name, value);
      else putKey(place.in, place.key, field.name, value);
    } else if (parameter.from === 'flattened' && parameter.place) {
      if (parameter.place.in === 'body' && !parameter.optional) parts.body ??= {};
      const object = dereference(parameter.object, types) as ObjectShape;
      for (const field of object.fields) {
        const value = valueOf(field);
        const json = parameter.place.in === 'query' && typeof value === 'object' && parsesJson(object, field, catalog);
        if (value !== undefined) putKey(parameter.place.in, field.sentAs ?? field.name, field.name, value, json);
      }
    }
  }
  // Express 5 leaves `req.body` undefined when none is sent, and a keyed parameter then fails to read it.
  const keyed = entry.parameters.some((one) => one.from === 'argument' && one.place?.in === 'body' && one.place.key);
  if (keyed) parts.body ??= {};
  return parts;
}
