import * as z from 'zod';
import { didYouMean } from '../errors/nearest.js';
import { type Problem, ProjectError } from '../errors/problem.js';
import type { McpAppOptions } from './options.js';
import { optionsSchema } from './schema.js';

/** Where the key at a path was written. */
export type Locate = (path: PropertyKey[]) => Problem['location'];

function keysAt(path: PropertyKey[]): string[] {
  if (path[0] === 'plugins') return ['from', 'options'];
  let schema: z.ZodType = optionsSchema;
  for (const key of path) {
    const member: z.ZodType = (schema as z.ZodObject).shape[key as string];
    schema = member instanceof z.ZodOptional ? (member.unwrap() as z.ZodType) : member;
  }
  return Object.keys((schema as z.ZodObject).shape).filter((key) => key !== '$schema');
}

export function unknownKey(path: PropertyKey[], known: string[], locate: Locate): Problem {
  return {
    code: 'unknown-option',
    location: locate(path),
    message: `There is no option "${path.join('.')}".`,
    fix: `${didYouMean(String(path.at(-1)), known)}The options here are ${known.join(', ')}.`,
  };
}

function problemsOf(issue: z.core.$ZodIssue, locate: Locate): Problem[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => unknownKey([...path, key], keysAt(path), locate));
  }
  // No value is quoted: it may be a secret.
  const what = issue.message.replace(/^Invalid (input|option): /, '').replace(/^T/, 't');
  const subject = path.length > 0 ? `The option "${z.core.toDotPath(path)}" is` : 'The options are';
  const isList = issue.code === 'invalid_type' && issue.expected === 'array';
  const fix = isList ? 'Write it as a list, in square brackets.' : 'Correct it. docs/options.md describes each option.';
  return [{ code: 'invalid-option', location: locate(path), message: `${subject} wrong: ${what}.`, fix }];
}

/** The options that have a value. Throws for each one that is unknown or of the wrong kind. */
export function checkOptions(value: unknown, locate: Locate = () => undefined): McpAppOptions {
  const { error } = optionsSchema.safeParse(value);
  if (error) throw new ProjectError(error.issues.flatMap((issue) => problemsOf(issue, locate)));
  return Object.fromEntries(
    Object.entries(value as object).filter(([key, given]) => key !== '$schema' && given !== undefined),
  );
}
