// Finds what a result's JSON Schema says of the value at a path.
import { isRecord, type JsonSchema } from '../../api/json.js';
import { followReference, valueAt } from '../../schema/pointer.js';

/** In a path, it stands for each key of a dictionary. */
export const ANY_KEY = '*';

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The schemas that may describe one value, with references and unions opened. `more` leads to further ones. */
export function formsOf(root: JsonSchema, schemas: unknown[], more?: (form: JsonSchema) => unknown[]): JsonSchema[] {
  const seen = new Set(schemas);
  const forms: JsonSchema[] = [];
  for (const schema of seen) {
    const form = schema === true ? {} : schema;
    if (!isRecord(form)) continue;
    const { $ref, anyOf, oneOf, allOf } = form;
    // A reference that cannot be followed could mean anything.
    const referred = typeof $ref === 'string' ? [followReference(root, $ref) ?? {}] : [];
    const branches = [...referred, ...listOf(anyOf), ...listOf(oneOf), ...listOf(allOf)];
    if (branches.length === 0 || form.type !== undefined || form.properties) forms.push(form);
    for (const next of [...branches, ...(more?.(form) ?? [])]) seen.add(next);
  }
  return forms;
}

export const isOfType = ({ type }: JsonSchema, name: string): boolean => [type].flat().includes(name);

const isAnything = (form: JsonSchema): boolean =>
  ['type', 'properties', 'enum', 'const'].every((keyword) => form[keyword] === undefined);

export const itemsOf = (form: JsonSchema): unknown[] =>
  isOfType(form, 'array') ? (form.prefixItems ? listOf(form.prefixItems) : [form.items ?? true]) : [];

export const keysOf = (forms: JsonSchema[]): string[] => [
  ...new Set(forms.flatMap(({ properties }) => (isRecord(properties) ? Object.keys(properties) : []))),
];

/** The schemas of one property. None if no form has it. */
export function propertyOf(forms: JsonSchema[], key: string): unknown[] {
  return forms.flatMap((form) => {
    const named = valueAt(form, ['properties', key]);
    if (named !== undefined) return [named];
    const isOpen = isAnything(form) || form.patternProperties || (isOfType(form, 'object') && !form.properties);
    const other = form.additionalProperties ?? Boolean(isOpen);
    return other === false ? [] : [other];
  });
}

/** The path of one property of the nearest array of objects, such as `rows.id`. None if there is no such array. */
export function pathIntoRows(root: JsonSchema): string[] | undefined {
  const seen = new Set<unknown>();
  const queue: [JsonSchema[], string[]][] = [[formsOf(root, [root]), []]];
  for (const [all, path] of queue) {
    const forms = all.filter((form) => !seen.has(form) && seen.add(form));
    const rows = formsOf(root, forms.flatMap(itemsOf), itemsOf).filter((form) => isOfType(form, 'object'));
    if (rows.length > 0) return [...path, keysOf(rows)[0] ?? 'id'];
    for (const key of keysOf(forms)) queue.push([formsOf(root, propertyOf(forms, key)), [...path, key]]);
    const values = formsOf(root, forms.map((form) => form.additionalProperties).filter(isRecord));
    if (values.length > 0) queue.push([values, [...path, ANY_KEY]]);
  }
  return undefined;
}
