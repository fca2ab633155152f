import type { OutputUnit } from '@cfworker/json-schema';
import { formatIssues, fragmentKeys, pathOf, valueAt } from '@class2mcp/core/internal';

/** One thing that is wrong with a value, with its path as Standard Schema writes one. */
export interface ValueIssue {
  /** The keys and indexes that lead to it. Empty for the value itself. */
  path: (string | number)[];
  message: string;
}

// These only announce the errors that follow them.
const HEADINGS = new Set([
  '$ref',
  'additionalProperties',
  'allOf',
  'dependentSchemas',
  'if',
  'items',
  'patternProperties',
  'prefixItems',
  'properties',
  'unevaluatedItems',
  'unevaluatedProperties',
]);
const MAX_KEPT = 100;

function keysOf(pointer: string, root: unknown): ValueIssue['path'] {
  let value = root;
  return fragmentKeys(pointer).map((key) => {
    const step = Array.isArray(value) ? Number(key) : key;
    value = valueAt(value, [key]);
    return step;
  });
}

function reword({ keyword, error }: OutputUnit, pattern: () => unknown): string {
  switch (keyword) {
    case 'false':
      return 'Is not allowed.';
    case 'required':
      return 'Is required.';
    case 'anyOf':
      return 'Must match one of its alternatives.';
    case 'pattern':
      return `Must match the pattern ${String(pattern())}`;
    case 'maxProperties':
      return error.replace('Instance does not have at least', 'Has more than');
    default:
      return error
        .replace(/^Instance type "(\w+)" is invalid\. Expected (.*)\.$/, 'Must be of type $2, not "$1".')
        .replace(/^Instance does not match any of /, 'Must be one of ')
        .replace(/^Instance /, 'The value ');
  }
}

/** The validator's errors, as a person or a model can act on them. */
export function issuesOf(errors: OutputUnit[], value: unknown, keywordAt: (location: string) => unknown): ValueIssue[] {
  const issues = new Map<string, ValueIssue>();
  for (const error of errors) {
    if (HEADINGS.has(error.keyword)) continue;
    const path = keysOf(error.instanceLocation, value);
    if (error.keyword === 'required') path.push(/"(.*)"/s.exec(error.error)![1]!);
    const issue = { path, message: reword(error, () => keywordAt(error.keywordLocation)) };
    if (issues.set(JSON.stringify(issue), issue).size === MAX_KEPT) break;
  }
  return [...issues.values()];
}

/** One line for each issue, as a served class lists them. */
export const listIssues = (issues: readonly ValueIssue[]): string =>
  formatIssues(issues.map(({ path, message }) => ({ path: pathOf(path), message })));

/** What a model's `parse` throws. */
export class InvalidValue extends TypeError {
  override readonly name = 'InvalidValue';

  constructor(
    model: string,
    readonly issues: ValueIssue[],
  ) {
    super(`This is not a valid ${model}:\n${listIssues(issues)}`);
  }
}
