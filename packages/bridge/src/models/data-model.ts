import type { Issue } from '@class2mcp/core/internal';
import type * as z from 'zod';
import { InvalidValue } from '../schema/issues.js';

/** The run-time half of a type of the same name. It is a Standard Schema. */
export interface DataModel<T> {
  /** The value with its `Date`s revived, or an error with `issues`. */
  parse(this: void, value: unknown): T;
  check(this: void, value: unknown): Issue[];
  readonly '~standard': {
    readonly version: 1;
    readonly vendor: string;
    readonly types?: { readonly input: unknown; readonly output: T };
    validate(value: unknown): { value: T; issues?: undefined } | { issues: Issue[] };
  };
}

export function dataModel<T>(name: string, schema: z.ZodType<T>): DataModel<T> {
  const validate: DataModel<T>['~standard']['validate'] = (value) => {
    const result = schema.safeParse(value);
    if (result.success) return { value: result.data };
    return { issues: result.error.issues.map(({ path, message }) => ({ path: path as Issue['path'], message })) };
  };
  return {
    parse(value) {
      const result = validate(value);
      if (result.issues) throw new InvalidValue(name, result.issues);
      return result.value;
    },
    check: (value) => validate(value).issues ?? [],
    '~standard': { version: 1, vendor: 'class2mcp', validate },
  };
}
