import { isRecord, isSubschema, type JsonSchema, SUBSCHEMA_KEYWORDS } from '@class2mcp/core/internal';

type Rule = [expected: string, holds: (value: unknown) => boolean];

const TYPES: unknown[] = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];
const isText = (value: unknown): boolean => typeof value === 'string';
const isNames = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isSchemas = (value: unknown): boolean => Array.isArray(value) && value.length > 0 && value.every(isSubschema);
const isMapOf = (holds: Rule[1]) => (value: unknown) => isRecord(value) && Object.values(value).every(holds);
const isType = (value: unknown): boolean =>
  Array.isArray(value) ? value.length > 0 && value.every((one) => TYPES.includes(one)) : TYPES.includes(value);
const each = (keywords: Iterable<string>, ...rule: Rule): [string, Rule][] => [...keywords].map((key) => [key, rule]);

const RULES = new Map<string, Rule>([
  ...each(SUBSCHEMA_KEYWORDS.one, 'a schema', isSubschema),
  ...each(['allOf', 'anyOf', 'oneOf', 'prefixItems'], 'a list of schemas', isSchemas),
  ...each(SUBSCHEMA_KEYWORDS.named, 'an object of schemas', isMapOf(isSubschema)),
  ...each(['type'], `one or more of ${TYPES.join(', ')}`, isType),
  ...each(['$ref', '$dynamicRef', 'pattern', 'format', 'title', 'description'], 'a string', isText),
  ...each(['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'], 'a number', Number.isFinite),
  ...each(['multipleOf'], 'a number above zero', (value) => typeof value === 'number' && value > 0),
  ...each(
    ['Length', 'Items', 'Properties', 'Contains'].flatMap((what) => [`min${what}`, `max${what}`]),
    'a whole number, zero or more',
    (value) => Number.isInteger(value) && (value as number) >= 0,
  ),
  ...each(['uniqueItems'], 'true or false', (value) => typeof value === 'boolean'),
  ...each(['enum'], 'a list', Array.isArray),
  ...each(['required'], 'a list of names', isNames),
  ...each(['dependentRequired'], 'an object of lists of names', isMapOf(isNames)),
]);

/** What the 2020-12 metaschema has against this schema's own keywords. The validator checks none of it. */
export function keywordFault(schema: JsonSchema): string | undefined {
  for (const [keyword, value] of Object.entries(schema)) {
    const rule = RULES.get(keyword);
    if (rule && !rule[1](value)) return `"${keyword}" must be ${rule[0]}, not ${JSON.stringify(value).slice(0, 60)}`;
  }
  return undefined;
}
