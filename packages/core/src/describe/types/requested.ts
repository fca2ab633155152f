// A route's tool publishes what is sent, which is not always what the application makes of it.
import type { StandardSchema } from '../../api/decorators/options.js';
import { isRecord, type JsonSchema } from '../../api/json.js';
import { type Answers, winner } from '../plugins/chain.js';
import type { SourceObject, SourceType } from '../source.js';
import { objectMapper, variantOf } from './map-objects.js';
import { admitsUndefined, alternatives, objectsIn, type ValueReading } from './reading.js';
import { typeOfSchema } from './schema-type.js';

export type Schema = JsonSchema | StandardSchema;

/** A type as a request has it. A library's value class is what its `toJSON` gives, and a file is no part of JSON. */
const asRequested: (type: SourceType) => SourceType = objectMapper((object) => {
  if (object.requested) return object;
  if (object.file) return { kind: 'unsupported', what: `a ${object.name}` };
  if (object.opaque) return object.json!;
  return variantOf(object, {
    requested: true,
    get rest() {
      return object.rest && asRequested(object.rest);
    },
  });
});

const isOfLibrary = (object: SourceObject): boolean => Boolean(object.opaque ?? object.class?.specifier);

const withLibraryClassesAs = (type: SourceType, other: SourceType): SourceType =>
  objectMapper((object) => (isOfLibrary(object) ? other : object))(type);

/**
 * The type with the scalar that the parsers name in place of a library's class, as API documentation does for an id
 * or a decimal. `ask` asks them about another type: they are shown `any`, since they pass over what contradicts one.
 */
function asDocumented(type: SourceType, ask: (type: SourceType) => Answers): SourceType {
  const objects = objectsIn(type);
  if (objects.length !== 1 || !isOfLibrary(objects[0]!)) return type;
  const values = alternatives(type).filter(({ kind }) => kind !== 'null' && kind !== 'undefined');
  const isList = values.every(({ kind }) => kind === 'array');
  if (values.length > 1 || !(isList || values[0] === objects[0])) return type;
  const answers = ask(isList ? { kind: 'array', items: { kind: 'any' } } : { kind: 'any' });
  const items = winner(answers, 'schema.items');
  const named = isList ? isRecord(items) && items.type : winner(answers, 'schema.type');
  const [kind] = [named].flat().filter((each) => each !== 'null');
  if (kind === 'integer') return withLibraryClassesAs(type, { kind: 'number', integer: true });
  return kind === 'string' || kind === 'number' ? withLibraryClassesAs(type, { kind }) : type;
}

/** A direct call has no pipes, so what a parser says is sent has no part in it. */
export function withoutWire(value: ValueReading): ValueReading {
  value.answers.fields.delete('wire');
  return value;
}

/** Asks the parsers of a part of a request, with the type of what is sent: a parser's `wire`, `schema`, or its own. */
export function askAsRequested(
  source: ValueReading['source'],
  schema: Schema | undefined,
  subject: string,
  ask: (source: ValueReading['source']) => ValueReading,
): ValueReading {
  const documented = asDocumented(source.type, (type) => ask({ ...source, type }).answers);
  const value = ask({ ...source, type: asRequested(documented) });
  const [wire] = value.answers.fields.get('wire') ?? [];
  const given = (wire?.value as Schema | undefined) ?? schema;
  if (!given) return value;
  // Where the library writes no JSON Schema, the declared type is the best guess at hand.
  const read = typeOfSchema(given, subject);
  if (!read) return withoutWire(value);
  const optional = source.optional || admitsUndefined(source.type) || 'default' in read.stated.keywords;
  const sent = withoutWire(ask({ ...source, ...read, optional, default: undefined }));
  if (wire) sent.answers.fields.set('wire', [{ parser: wire.parser, value: sent.info!.schema }]);
  return sent;
}
