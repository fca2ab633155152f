import type { PropertyInfo } from '../../api/dto-library.js';
import type { JsonSchema } from '../../api/json.js';
import type { DecoratorUse, ParameterInfo } from '../../api/parser.js';
import type { InternalParameterInfo } from '../plugins/own-records.js';
import type { SourceType } from '../source.js';
import type { Direction, ValueReading } from './reading.js';

/** Where a parameter or property stands. */
export type Place = Pick<
  InternalParameterInfo,
  'kind' | 'direction' | 'index' | 'owner' | 'method' | 'class' | 'record'
> &
  Pick<PropertyInfo, 'ofInstance' | 'optional'>;

type OwnSchema = (type: SourceType, direction: Direction) => JsonSchema;

/** A class, since an object literal with a getter is slow to make, and one is made for every property. */
class Info {
  static readonly #SCHEMA = {
    enumerable: true,
    get(this: Info & Place): JsonSchema {
      // A copy, since every parameter of one type has the same schema, and a parser may write to it.
      return (this.#copy ??= { ...(this.#own = this.#ownSchema(this.#type, this.direction)) });
    },
  };

  readonly name: string;
  readonly doc: ParameterInfo['doc'];
  readonly decorators: DecoratorUse[];
  readonly location: ParameterInfo['location'];
  declare readonly schema: JsonSchema;
  readonly #type: SourceType;
  readonly #ownSchema: OwnSchema;
  #own: JsonSchema | undefined;
  #copy: JsonSchema | undefined;

  constructor(source: ValueReading['source'], ownSchema: OwnSchema) {
    this.name = source.name;
    this.doc = source.doc;
    this.decorators = source.decorators;
    this.location = source.location;
    this.#type = source.type;
    this.#ownSchema = ownSchema;
    Object.defineProperty(this, 'schema', Info.#SCHEMA);
  }

  isHandedBack(keyword: string, value: unknown): boolean {
    return (typeof value === 'object' || keyword === '$ref') && this.#own?.[keyword] === value;
  }
}

/** What a parser is given. Its `schema` is made on demand: for an entity, that is the schema of the whole graph. */
export function parameterInfo(
  source: ValueReading['source'],
  place: Place,
  ownSchema: OwnSchema,
): InternalParameterInfo {
  return Object.assign(new Info(source, ownSchema), place);
}
