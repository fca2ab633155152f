// Ajv's `pattern` and `format`, changed so that a caller's text cannot make them run long.
import type { Ajv2020, Format } from 'ajv/dist/2020.js';
import { isRecord, type JsonSchema } from '../api/json.js';
import { compilePattern, limited, limitedPattern, type Pattern } from './patterns.js';
import { isWithin, WIDE } from './validator-keywords.js';
import { isBase64 } from './wire-forms.js';

/** The formats whose regular expressions go back over a long text. */
const SLOW_FORMATS = /^(email|ur[il].*|hostname|.*json-pointer.*|duration)$/;

/** A library's rule may lack the `u` flag, and then reads an emoji as two characters. */
function widePattern(source: string): Pattern {
  const unicode = compilePattern(source);
  try {
    const plain = limitedPattern(new RegExp(source));
    return { test: (text) => unicode.test(text) || (/[\ud800-\udfff]/.test(text) && plain.test(text)) };
  } catch {
    return unicode;
  }
}

function addPattern(ajv: Ajv2020, keyword: string, compile: (source: string) => Pattern): void {
  ajv.removeKeyword(keyword).addKeyword({
    keyword,
    type: 'string',
    schemaType: 'string',
    errors: false,
    error: { message: ({ schema }) => `must match pattern "${schema}"` },
    compile(source: string, parent) {
      const pattern = compile(source);
      const most = (parent.maxLength ?? parent[`${WIDE}maxLength`] ?? Infinity) as number;
      // `maxLength` refuses a text that is too long, so the pattern need not see it.
      return (text: string) => !isWithin(most, text) || pattern.test(text);
    },
  });
}

export function addTextKeywords(ajv: Ajv2020): void {
  addPattern(ajv, 'pattern', compilePattern);
  addPattern(ajv, `${WIDE}pattern`, widePattern);
  ajv.addFormat('byte', isBase64);
  for (const [name, format] of Object.entries(ajv.formats) as [string, Format][]) {
    if (!SLOW_FORMATS.test(name)) continue;
    const test = format instanceof RegExp ? (text: string) => format.test(text) : (format as Pattern['test']);
    ajv.addFormat(name, limited(test, name === 'url' ? Infinity : 2));
  }
}

const SIZES = new Set(['maxLength', `${WIDE}maxLength`, 'maxItems', 'maxProperties']);

function limitsOf(schema: JsonSchema): JsonSchema | undefined {
  const limits = Object.entries(schema).filter(([keyword]) => SIZES.has(keyword));
  const items = isRecord(schema.items) && !schema.prefixItems && limitsOf(schema.items);
  return items || limits.length > 0 ? { ...Object.fromEntries(limits), ...(items && { items }) } : undefined;
}

/** A schema's limits on size, where it also has a pattern that no `maxLength` stands beside. They are checked first. */
export function sizesOf(schema: JsonSchema): JsonSchema | undefined {
  const below = JSON.stringify([schema.items, schema.allOf, schema.anyOf, schema.oneOf, schema.not]);
  return below.includes('pattern"') ? limitsOf(schema) : undefined;
}
