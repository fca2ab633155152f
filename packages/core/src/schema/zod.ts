import type { StandardSchema } from '../api/decorators/options.js';
import { isBigintText, isDateText } from './wire-forms.js';

interface ZodIssue {
  message: string;
  path: PropertyKey[];
  expected?: string;
}

interface ZodSchema {
  safeParseAsync(value: unknown): Promise<{ data?: unknown; error?: { issues: ZodIssue[] } }>;
}

type Holder = Record<PropertyKey, unknown>;

export const isZod = (schema: StandardSchema): schema is StandardSchema & ZodSchema =>
  schema['~standard'].vendor === 'zod' && 'safeParseAsync' in schema;

/** A copy with a real date or bigint wherever zod asked for one and found its text. None if it found no such text. */
function revived(value: unknown, issues: ZodIssue[]): unknown {
  let copy: Holder | undefined;
  let isChanged = false;
  for (const { expected, path } of issues) {
    if (expected !== 'date' && expected !== 'bigint') continue;
    copy ??= { value: structuredClone(value) };
    const keys = ['value', ...path];
    const last = keys.pop()!;
    const holder = keys.reduce<Holder | undefined>((parent, key) => parent?.[key] as Holder | undefined, copy);
    const text = typeof holder === 'object' && holder && Object.hasOwn(holder, last) ? holder[last] : undefined;
    if (expected === 'date' && isDateText(text)) holder![last] = new Date(text.toUpperCase());
    else if (expected === 'bigint' && isBigintText(text)) holder![last] = BigInt(text);
    else continue;
    isChanged = true;
  }
  return isChanged ? copy!.value : undefined;
}

/**
 * In place of zod's `~standard.validate`, which tries a synchronous parse first. That runs an asynchronous refinement
 * twice, and drops the first promise, whose rejection ends the process.
 */
export async function parseZod(schema: ZodSchema, value: unknown): Promise<{ value?: unknown; issues?: ZodIssue[] }> {
  let parsed = await schema.safeParseAsync(value);
  const real = parsed.error && revived(value, parsed.error.issues);
  if (real !== undefined) parsed = await schema.safeParseAsync(real);
  return { value: parsed.data, issues: parsed.error?.issues };
}
