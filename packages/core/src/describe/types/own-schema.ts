import type { JsonSchema } from '../../api/json.js';
import type { SourceType } from '../source.js';
import { schemaOfShape } from '../../schema/publish.js';
import { byDirection, type Direction, type Readings, travelling } from './reading.js';
import { Shapes } from './shapes.js';

const unparsed: Readings = (object, direction) => ({
  values: travelling(object, direction).map((source) => ({
    source,
    answers: { fields: new Map(), all: [] },
    subject: '',
    hidden: false,
  })),
});

/** Gives what a type alone says, before any parser has spoken: `{}` if it has no JSON form. */
export function createOwnSchemas(): (type: SourceType, direction: Direction) => JsonSchema {
  const shapes = new Shapes(unparsed, { problems: [], warnings: [] }, () => 0);
  const schemas = byDirection(() => new Map<SourceType, JsonSchema>());
  return (type, direction) => {
    if (!schemas[direction].has(type)) {
      const isBlocked = shapes.obstacles[direction].find(type, 'blocked');
      const schema = isBlocked ? {} : schemaOfShape(shapes.shape(type, direction), shapes.types, direction);
      schemas[direction].set(type, schema);
    }
    return schemas[direction].get(type)!;
  };
}
