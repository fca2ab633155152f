import { ToolError } from '../../api/errors/tool-error.js';
import { isRecord } from '../../api/json.js';
import type { ToolEntry } from '../../catalog/catalog.js';
import type { RouteCall, RoutePlace, Style } from '../../catalog/route-call.js';
import { dereference, type Field, type ObjectShape, type TypeTable } from '../../catalog/shape.js';
import { styleOfCode } from '../../catalog/style.js';
import { membersOf, reachable } from '../../schema/type-graph.js';
import type { PathValues } from './fill-path.js';
import { inBody, type KeyValue, needsText } from './pairs.js';
import { parsePath, variablesOf } from './path-pattern.js';
import { sentValue, type WriteProperty } from './sent-value.js';
import { type Slot, slotsOf, styleAt } from './slots.js';

export interface RequestParts {
  path: PathValues;
  query: Map<string, KeyValue>;
  headers: [name: string, value: unknown][];
  /** Each a file argument, or a list of them. */
  files: [field: string, value: unknown][];
  /** `undefined` sends none. */
  body: unknown;
  /** For a body that is sent as a form. */
  styleOfField(this: void, key: string): Style | undefined;
}

type Arguments = Record<string, unknown>;

/** The code that converts a property of a DTO in the application, if there is any. */
export type TransformOf = (object: ObjectShape, field: Field) => string | undefined;

/** What is known of the code between the application's parsers and the method. */
export interface Conversions {
  transformOf: TransformOf;
  /** Unknown code may parse the text of any value. */
  isConverted: boolean;
}

const own = (object: Arguments, key: string): unknown => (Object.hasOwn(object, key) ? object[key] : undefined);

function placeOfInput({ input }: RouteCall, variables: string[], key: string): RoutePlace['in'] {
  if (variables.includes(key)) return 'path';
  const named = (['header', 'file', 'query', 'body'] as const).find((part) => input?.[part]?.includes(key));
  return named ?? input?.others ?? 'query';
}

/** The styles of the keys that have a type, by part and key. */
function stylesOf(
  route: RouteCall,
  slots: Slot[],
  types: TypeTable,
  { transformOf, isConverted }: Conversions,
): Map<string, Style | undefined> {
  const keyed = slots.flatMap((slot): Slot[] => {
    const of = dereference(slot.field.shape, types);
    if (slot.key !== undefined || of.kind !== 'object') return [slot];
    return of.fields.map((field) => ({ in: slot.in, key: field.sentAs ?? field.name, field, of }));
  });
  const styleOf = (slot: Slot): Style | undefined => {
    const said = styleAt(route, slot);
    const code = slot.of && transformOf(slot.of, slot.field);
    if (code && (!said || said.as === 'parsed')) return styleOfCode(code);
    const style = said ?? styleAt(route, { in: slot.in });
    // A value with no type may be text that the method parses, and so may one that a schema converts.
    const isUnsure =
      isConverted || slot.of?.fromSchema || membersOf(slot.field.shape, types).some(({ kind }) => kind === 'any');
    return style?.as === 'parsed' && isUnsure ? undefined : style;
  };
  return new Map(keyed.map((slot) => [`${slot.in} ${slot.key}`, styleOf(slot)]));
}

/** Makes the function that gives an argument's value as it is sent. One in which nothing changes is not copied. */
function planValues(
  slots: Slot[],
  types: TypeTable,
  { transformOf }: Conversions,
  styleOf: (part: RoutePlace['in'], key: string) => Style | undefined,
): (value: unknown, slot: Slot) => unknown {
  const shapes = slots.map(({ field }) => field.shape);
  const objects = [...reachable(shapes, types)].map((id) => types[id]!).filter((type) => type.kind === 'object');
  const styles = new Map(
    objects
      .flatMap((object) =>
        object.fields.map((field) => [field, styleOfCode(transformOf(object, field) ?? '')] as const),
      )
      .filter(([, style]) => needsText(style)),
  );
  const changes = styles.size > 0 || objects.some(({ fields }) => fields.some(({ sentAs }) => sentAs !== undefined));
  const write: WriteProperty = (value, field) => inBody({ argument: field.name, value, style: styles.get(field) });
  return (given, { in: part, key, field }) => {
    const value = changes ? sentValue(given, field.shape, types, part === 'body' ? write : undefined) : given;
    return part === 'body' && key !== undefined
      ? inBody({ argument: field.name, value, style: styleOf(part, key) })
      : value;
  };
}

/** Makes the function that sorts a call's arguments into the parts of a request. */
export function planRequestParts(
  entry: ToolEntry,
  types: TypeTable,
  conversions: Conversions,
): (args: Arguments) => RequestParts {
  const route = entry.route!;
  const slots = slotsOf(entry, types);
  const styles = stylesOf(route, slots, types, conversions);
  const styleOf = (part: RoutePlace['in'], key: string): Style | undefined =>
    styles.has(`${part} ${key}`) ? styles.get(`${part} ${key}`) : styleAt(route, { in: part, key });
  // JSON text has been written by now, and must not be quoted twice.
  const styleOfField = (key: string): Style | undefined => {
    const style = styleOf('body', key);
    return style?.as === 'json' && needsText(style) ? undefined : style;
  };
  const writeValue = planValues(slots, types, conversions, styleOf);
  const hasInput = entry.parameters.some(({ from }) => from === 'input');
  const variables = hasInput ? variablesOf(parsePath(route.path)).map(({ name }) => name) : [];
  const flattened = entry.parameters.filter((parameter) => parameter.from === 'flattened');
  const open = flattened.find(({ object }) => (dereference(object, types) as ObjectShape).rest)?.place;
  const names = new Set(slots.map(({ field }) => field.name));
  // Express 5 leaves `req.body` undefined when none is sent, and a keyed parameter then fails to read it.
  const needsBody =
    route.input?.others === 'body' ||
    flattened.some(({ place, optional }) => place?.in === 'body' && !optional) ||
    slots.some((slot) => slot.in === 'body' && slot.key !== undefined && !slot.of);

  const put = (parts: RequestParts, part: RoutePlace['in'], key: string, argument: string, value: unknown): void => {
    if (part === 'path') parts.path.set(key, { argument, value });
    else if (part === 'query') parts.query.set(key, { argument, value, style: styleOf(part, key) });
    else if (part !== 'body') parts[part === 'file' ? 'files' : 'headers'].push([key, value]);
    else if (key !== '__proto__') ((parts.body ??= {}) as Arguments)[key] = value;
    else Object.defineProperty((parts.body ??= {}), key, { value, enumerable: true, configurable: true });
  };
  /** A key that the model chose must not get round the schema of an argument that has a key to itself. */
  const putChosen = (
    parts: RequestParts,
    part: RoutePlace['in'],
    key: string,
    argument: string,
    value: unknown,
  ): void => {
    const isText = part === 'query' || (route.mediaType !== undefined && !route.mediaType.endsWith('json'));
    const takes = (slot: Slot): boolean =>
      slot.in === part && slot.key !== undefined && (key === slot.key || (isText && key.startsWith(`${slot.key}[`)));
    if (slots.some(takes)) throw new ToolError(`${argument}: is an argument of its own, so give it there.`);
    // Middleware such as method-override runs the route of another verb for this key.
    if (key === '_method') throw new ToolError(`${argument}: could choose another route, so it is not sent.`);
    put(parts, part, key, argument, value);
  };
  const putWhole = (parts: RequestParts, { in: part, field }: Slot, value: unknown): void => {
    if (part === 'body') parts.body = isRecord(value) ? (parts.body ?? {}) : value;
    if (!isRecord(value)) return;
    for (const [key, item] of Object.entries(value)) putChosen(parts, part, key, `${field.name}.${key}`, item);
  };

  return (args) => {
    const parts: RequestParts = {
      path: new Map(),
      query: new Map(),
      headers: [],
      files: [],
      body: undefined,
      styleOfField,
    };
    for (const slot of slots) {
      const given = own(args, slot.field.name);
      if (given === undefined) continue;
      const value = writeValue(given, slot);
      if (slot.key === undefined) putWhole(parts, slot, value);
      else put(parts, slot.in, slot.key, slot.field.name, value);
    }
    for (const [key, value] of hasInput || open ? Object.entries(args) : []) {
      if (hasInput) put(parts, placeOfInput(route, variables, key), key, key, value);
      else if (!names.has(key)) putChosen(parts, open!.in, key, key, value);
    }
    if (needsBody && parts.body === undefined) parts.body = {};
    return parts;
  };
}
