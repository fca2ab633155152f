// class-validator takes some text that the keywords which publish its rules do not. Its verdict is the one that counts.

import type { Ajv2020 } from 'ajv/dist/2020.js';
import { isRecord, type JsonSchema } from '../api/json.js';

/** Starts the name of a format as class-validator reads it. No message shows it. */
export const WIDE = 'class-validator:';

const FORMATS: Record<string, (text: string, ajv: Ajv2020) => boolean> = {
  // Letters of any script, and a local part in quotes.
  email: (text, ajv) =>
    (ajv.formats.email as RegExp).test(text.replace(/^"[^]*"@/, 'a@').replaceAll(/\P{ASCII}/gu, 'a')),
  uri: (text) => /^[a-z][a-z\d+.-]*:\S+$/i.test(text),
  // It does not know how many days a month has.
  'date-time': (text) => /^\d{4}-\d\d-\d\d[ t]\d\d:\d\d:\d\d(\.\d+)?(z|[+-]\d\d:\d\d)$/i.test(text),
};

/** An emoji's variation selector is no character of its own. */
const lengthOf = (text: string): number => Array.from(text.replaceAll(/[\uFE0E\uFE0F]/g, '')).length;

export function addValidatorKeywords(ajv: Ajv2020): void {
  for (const [name, test] of Object.entries(FORMATS)) ajv.addFormat(WIDE + name, (text: string) => test(text, ajv));
  ajv.addKeyword({
    keyword: `${WIDE}maxLength`,
    type: 'string',
    validate: (limit: number, text: string) => text.length <= limit || lengthOf(text) <= limit,
    errors: false,
    error: { message: ({ schema }) => `must not have more than ${schema} characters` },
  });
}

/** The same keywords, widened to take all that class-validator's own rules do. */
export function asValidatorReads({ maxLength, ...rules }: JsonSchema): JsonSchema {
  if (maxLength !== undefined) rules[`${WIDE}maxLength`] = maxLength;
  if (typeof rules.format === 'string' && Object.hasOwn(FORMATS, rules.format)) rules.format = WIDE + rules.format;
  if (isRecord(rules.items)) rules.items = asValidatorReads(rules.items);
  return rules;
}
