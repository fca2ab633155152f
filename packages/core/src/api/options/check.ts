import * as z from 'zod';
import { didYouMean } from '../errors/nearest.js';
import { type Problem, ProjectError } from '../errors/problem.js';
import type { McpAppOptions } from './options.js';
import { optionsSchema } from './schema.js';

/** Where the key at a path was written. */
export type Locate = (path: PropertyKey[]) => Problem['location'];

/** The keys that the object at `path` may have. In a union, that is its one member which is an object. */
function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  if (schema instanceof z.ZodOptional) return keysAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((member) => keysAt(member, path));
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if (schema instanceof z.ZodRecord) return keysAt(schema.valueType, path.slice(1));
  if (!(schema instanceof z.ZodObject)) return [];
  if (path.length > 0) return keysAt(schema.shape[path[0] as string], path.slice(1));
  return Object.keys(schema.shape).filter((key) => key !== '$schema');
}

export function unknownKey(path: PropertyKey[], known: string[], locate: Locate): Problem {
  const location = locate(path);
  return {
    code: 'unknown-option',
    ...(location && { location }),
    message: `There is no option "${path.join('.')}".`,
    fix: `${didYouMean(String(path.at(-1)), known)}The options here are ${known.join(', ')}.`,
  };
}

function fixFor(issue: z.core.$ZodIssue): string {
  const { input, path } = issue;
  if (path.length === 0) return 'Give them as an object of named options.';
  if (input === null) return 'Give it a value, or remove it.';
  if (input === undefined && typeof path.at(-1) === 'number') {
    return 'It is undefined. Check its import: files that import each other can leave one so.';
  }
  if (issue.code === 'invalid_value') {
    return `${typeof input === 'string' ? didYouMean(input, issue.values.map(String)) : ''}Use one of those.`;
  }
  const expected = issue.code === 'invalid_type' ? issue.expected : undefined;
  if (expected === 'array') return 'Write it as a list, in square brackets.';
  if (expected === 'string' && typeof input === 'number') return 'Put it in quotes.';
  if (expected === 'boolean') return 'Write true or false, without quotes.';
  if (expected === 'number' && typeof input === 'string') return 'Write it in digits, without quotes or a unit.';
  return 'Correct it, or remove it.';
}

/** Each option in `value` that `schema` does not know, or that is of the wrong kind. */
export function optionProblems(schema: z.ZodObject, value: unknown, locate: Locate = () => undefined): Problem[] {
  return (schema.safeParse(value, { reportInput: true }).error?.issues ?? []).flatMap((issue) => {
    const { path } = issue;
    if (issue.code === 'unrecognized_keys') {
      return issue.keys.map((key) => unknownKey([...path, key], keysAt(schema, path), locate));
    }
    // No value is quoted: it may be a secret.
    const what = issue.message.replace(/^Invalid (input|option): /, '').replace(/^T/, 't');
    const subject = path.length > 0 ? `The option "${z.core.toDotPath(path)}" is` : 'The options are';
    const location = locate(path);
    const message = `${subject} wrong: ${what}.`;
    return { code: 'invalid-option', ...(location && { location }), message, fix: fixFor(issue) };
  });
}

/** The options that have a value. Throws for each one that is unknown or of the wrong kind. */
export function checkOptions(value: unknown, locate?: Locate): McpAppOptions {
  const problems = optionProblems(optionsSchema, value, locate);
  if (problems.length > 0) throw new ProjectError(problems);
  return Object.fromEntries(
    Object.entries(value as object).filter(([key, given]) => key !== '$schema' && given !== undefined),
  );
}
