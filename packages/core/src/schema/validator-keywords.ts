// A validation library takes some text that the keywords which publish its rules do not. Its verdict is the one that
// counts, so those keywords are checked in a wider form.
import type { Ajv2020 } from 'ajv/dist/2020.js';
import type { JsonSchema } from '../api/json.js';
import { mapSubschemas } from './subschemas.js';

/** Starts the name of a keyword or a format in its wider form. No message shows it. */
export const WIDE = 'wide:';

const FORMATS: Record<string, (text: string, isEmail: (text: string) => boolean) => boolean> = {
  // Letters of any script, and a local part in quotes.
  email: (text, isEmail) => isEmail(text.replace(/^"[^]*"@/, 'a@').replaceAll(/\P{ASCII}/gu, 'a')),
  uri: (text) => /^[a-z][a-z\d+.-]*:\S+$/i.test(text),
  // Any day of any month.
  'date-time': (text) => /^\d{4}-\d\d-\d\d[ t]\d\d:\d\d:\d\d(\.\d+)?(z|[+-]\d\d:\d\d)$/i.test(text),
};

/** An emoji's variation selector is no character of its own. */
export function isWithin(limit: number, text: string): boolean {
  let left = limit;
  if (text.length <= limit) return true;
  for (const character of text) if (character !== '\uFE0E' && character !== '\uFE0F' && --left < 0) return false;
  return true;
}

export function addValidatorKeywords(ajv: Ajv2020): void {
  const isEmail = ajv.formats.email as (text: string) => boolean;
  for (const [name, test] of Object.entries(FORMATS)) ajv.addFormat(WIDE + name, (text: string) => test(text, isEmail));
  ajv.addKeyword({
    keyword: `${WIDE}maxLength`,
    type: 'string',
    validate: isWithin,
    errors: false,
    error: { message: ({ schema }) => `must not have more than ${schema} characters` },
  });
}

const deeply = (rules: JsonSchema, change: (rules: JsonSchema) => JsonSchema): JsonSchema =>
  mapSubschemas(rules, (child, keyword) => (typeof child === 'boolean' || keyword === 'not' ? child : change(child)));

/** The same keywords, widened to take all that the library's own rules do. */
export function asValidatorReads({ maxLength, pattern, ...rules }: JsonSchema): JsonSchema {
  if (maxLength !== undefined) rules[`${WIDE}maxLength`] = maxLength;
  if (pattern !== undefined) rules[`${WIDE}pattern`] = pattern;
  if (typeof rules.format === 'string' && Object.hasOwn(FORMATS, rules.format)) rules.format = WIDE + rules.format;
  return deeply(rules, asValidatorReads);
}

/** The keywords less those that cannot say all that a schema library means, such as a pattern's flags. */
export function withoutTextRules({ pattern: _pattern, format: _format, ...rules }: JsonSchema): JsonSchema {
  return deeply(rules, withoutTextRules);
}
