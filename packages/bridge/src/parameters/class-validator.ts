import type { Issue } from '@class2mcp/core/internal';

// class-validator keeps its rules in this global, so whichever copy the user has can be reached without importing one.
const STORAGE = 'classValidatorMetadataStorage';
/** Where an issue goes that belongs to no declared property. */
const WHOLE_OBJECT = '$';

interface Storage {
  addValidationMetadata(metadata: object): void;
  addConstraintMetadata(metadata: object): void;
}

interface Rule {
  property: string;
  object: object;
  constraints: [issuesOf: (instance: object) => Issue[], fields: string[]];
}

function messagesFor({ property, object, constraints: [issuesOf, fields] }: Rule): string[] {
  return issuesOf(object)
    .filter(({ path: [key] }) => (typeof key === 'string' && fields.includes(key) ? key : WHOLE_OBJECT) === property)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
}

class JsonSchemaConstraint {
  validate(_value: unknown, rule: Rule): boolean {
    return messagesFor(rule).length === 0;
  }

  defaultMessage(rule: Rule): string {
    return messagesFor(rule).join(' ');
  }
}

const holder = globalThis as { [STORAGE]?: Storage };
const prepared = new WeakSet<Storage>();
const waiting: WeakRef<object>[] = [];
const rules = new WeakMap<object, Rule['constraints']>();

function addRules(storage: Storage, target: object): void {
  if (!prepared.has(storage)) {
    prepared.add(storage);
    const instance = new JsonSchemaConstraint();
    storage.addConstraintMetadata({ target: JsonSchemaConstraint, name: 'jsonSchema', async: false, instance });
  }
  const constraints = rules.get(target)!;
  for (const propertyName of new Set([...constraints[1], WHOLE_OBJECT])) {
    const rule = { type: 'customValidation', name: 'jsonSchema', constraintCls: JsonSchemaConstraint, groups: [] };
    storage.addValidationMetadata({ ...rule, target, propertyName, constraints, each: false });
  }
}

/** The library makes its storage at its first use, which may be the very `validate` call that needs these rules. */
function awaitStorage(): void {
  Object.defineProperty(holder, STORAGE, {
    configurable: true,
    get: () => undefined,
    set(value: Storage) {
      Object.defineProperty(holder, STORAGE, { value, writable: true, configurable: true, enumerable: true });
      for (const reference of waiting.splice(0)) {
        const target = reference.deref();
        if (target) addRules(value, target);
      }
    },
  });
}

/** Makes class-validator's `validate` judge instances of `target` by `issuesOf`. */
export function registerRules(target: object, fields: string[], issuesOf: (instance: object) => Issue[]): void {
  if (rules.has(target)) return;
  rules.set(target, [issuesOf, fields]);
  const storage = holder[STORAGE];
  if (storage) return addRules(storage, target);
  if (waiting.push(new WeakRef(target)) === 1) awaitStorage();
}
