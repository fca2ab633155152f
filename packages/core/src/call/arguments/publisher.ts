import type { Entry } from '../../catalog/catalog.js';
import type { JsonSchema } from '../../api/json.js';
import type { Field, TypeTable } from '../../catalog/shape.js';
import { schemaOfShape } from '../../schema/publish.js';
import { reachable } from '../../schema/type-graph.js';
import { lazy } from '../awaitable.js';
import type { ClassFacts } from '../class-facts.js';
import { inputShapes, isDirect, rootShape } from './entry-shapes.js';

/** A catalog of format 1 does not say which properties with a `?` a validator demands, so its classes are asked. */
function withDemands(classFacts: ClassFacts): TypeTable {
  const { catalog, types } = classFacts;
  const hydrated = reachable(catalog.data.entries.flatMap(inputShapes), types);
  return types.map((shape, id) => {
    if (shape.kind !== 'object' || !hydrated.has(id) || shape.construct) return shape;
    const type = classFacts.classOf(shape);
    const [checks, rules] = [classFacts.checksOf(type), classFacts.rulesOf(type, 'input')];
    const isDemanded = ({ name, key = name, required }: Field): boolean =>
      !required && !(rules?.exposed.includes(key) && rules.property(key).transform) && !!checks?.refusesMissing(key);
    return {
      ...shape,
      fields: shape.fields.map((field) => (isDemanded(field) ? { ...field, required: true } : field)),
    };
  });
}

/** The schema of an entry's arguments. */
export function createPublisher(classFacts: ClassFacts): (entry: Entry) => JsonSchema {
  const { catalog, types } = classFacts;
  const ofFormat1 = lazy(() => withDemands(classFacts));
  return (entry) => {
    if (catalog.format !== 1 || !isDirect(entry)) return schemaOfShape(rootShape(entry, types), types, 'input');
    const isOmissible = entry.parameters.some((parameter) => parameter.from === 'flattened' && parameter.optional);
    return schemaOfShape(rootShape(entry, isOmissible ? types : ofFormat1()), ofFormat1(), 'input');
  };
}
