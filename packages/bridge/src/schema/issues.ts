import type { OutputUnit } from '@cfworker/json-schema';
import { formatIssues, fragmentKeys, type Issue, valueAt } from '@class2mcp/core/internal';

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

function keysOf(pointer: string, root: unknown): Issue['path'] {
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
export function issuesOf(errors: OutputUnit[], value: unknown, keywordAt: (location: string) => unknown): Issue[] {
  const issues = new Map<string, Issue>();
  for (const error of errors) {
    if (HEADINGS.has(error.keyword)) continue;
    const path = keysOf(error.instanceLocation, value);
    if (error.keyword === 'required') path.push(/"(.*)"/s.exec(error.error)![1]!);
    const issue = { path, message: reword(error, () => keywordAt(error.keywordLocation)) };
    if (issues.set(JSON.stringify(issue), issue).size === MAX_KEPT) break;
  }
  return [...issues.values()];
}

/** What a model's `parse` throws. */
export class InvalidValue extends TypeError {
  override readonly name = 'InvalidValue';

  constructor(
    model: string,
    readonly issues: Issue[],
  ) {
    super(`This is not a valid ${model}:\n${formatIssues(issues)}`);
  }
}
