import type { Entry } from '../../catalog/catalog.js';
import type { Class, JsonSchema } from '../../api/json.js';
import type { Field, ObjectShape, TypeTable } from '../../catalog/shape.js';
import { schemaOfShape } from '../../schema/publish.js';
import { reachable } from '../../schema/type-graph.js';
import { lazy } from '../awaitable.js';
import type { ClassFacts } from '../class-facts.js';
import { rootShape } from './binder.js';
import { inputShapes, type RuleMetadata, rulesIn, validatorOf } from '../../integrations/class-validator/rules.js';

/** The built-in rules that `undefined` can pass. */
const TAKES_UNDEFINED = new Set(['isempty', 'equals', 'notequals', 'isin', 'isnotin']);

/** Whether an initialiser or the constructor may give the property a value. */
function fillsItself(target: Class, key: string): boolean {
  try {
    return (Reflect.construct(target, []) as Record<string, unknown>)[key] !== undefined;
  } catch {
    return true;
  }
}

/** The table, with each property `required` that has a `?` but whose absence class-validator always refuses. */
function withNeededFields(classFacts: ClassFacts): TypeTable {
  const { catalog, types } = classFacts;
  const validator = validatorOf(catalog);
  if (!validator) return types;
  const library = catalog.libraries.validator as { default?: object };
  const builtIn = new Set(Object.keys({ ...library, ...library.default }).map((name) => name.toLowerCase()));
  const refusesUndefined = ({ name = '', validateIf }: RuleMetadata): boolean =>
    !validateIf && (name === 'isLength' || builtIn.has(name.toLowerCase())) && !TAKES_UNDEFINED.has(name.toLowerCase());

  const mended = (shape: ObjectShape, target: Class): ObjectShape => {
    const rules = lazy(() => rulesIn(validator.storage, target));
    const isNeeded = ({ name, key = name, required }: Field): boolean => {
      const own = required ? [] : rules().filter(({ propertyName }) => propertyName === key);
      if (!own.some(refusesUndefined) || own.some(({ type }) => type === 'conditionalValidation')) return false;
      const transformer = classFacts.rulesOf(target, 'input');
      if (transformer?.exposed.includes(key) && transformer.property(key).transform) return false;
      return !shape.construct && !fillsItself(target, key);
    };
    return { ...shape, fields: shape.fields.map((field) => (isNeeded(field) ? { ...field, required: true } : field)) };
  };
  const hydrated = reachable(catalog.data.entries.flatMap(inputShapes), types);
  return types.map((type, id) => {
    const target = type.kind === 'object' && hydrated.has(id) && classFacts.classOf(type);
    return target ? mended(type, target) : type;
  });
}

/** The schema of an entry's arguments. */
export function createPublisher(classFacts: ClassFacts): (entry: Entry) => JsonSchema {
  const validated = lazy(() => withNeededFields(classFacts));
  return (entry) => {
    // Behind a route, the application may skip missing properties, or validate nothing.
    const types = entry.kind === 'tool' && entry.route ? classFacts.types : validated();
    const isOmissible = entry.parameters.some((parameter) => parameter.from === 'flattened' && parameter.optional);
    return schemaOfShape(rootShape(entry, isOmissible ? classFacts.types : types), types, 'input');
  };
}
