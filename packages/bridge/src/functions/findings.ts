import { forEachSubschema, isProjectError, isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { compileSchema } from '../schema/compile.js';
import { keywordFault } from '../schema/keyword-fault.js';
import { FUNCTION_NAME, MAX_DESCRIPTION, PROVIDER_RULES, ROOT_COMBINATORS } from './rules.js';
import { strictBudget } from './strict-budget.js';
import { strictSchema } from './strict-schema.js';
import type { ToolLike } from './to-function.js';

export interface ProviderFinding {
  rule: 'name' | 'schema' | 'root' | 'argument-name' | 'keyword' | 'description' | 'strict';
  /** Absent when it holds for all of them. */
  provider?: string;
  /** The names that lead to the argument, with dots between them, where it is about one. */
  path?: string;
  message: string;
}

const PROVIDERS = new Set(Object.values(PROVIDER_RULES));

/** `names` lead to the subschema. */
function keywordFindings(schema: JsonSchema, names: string[]): ProviderFinding[] {
  const path = names.join('.') || undefined;
  const subject = path ? `"${path}"` : 'The input';
  const findings: ProviderFinding[] = [];
  const fault = keywordFault(schema);
  if (fault) findings.push({ rule: 'schema', path, message: `${subject} is not JSON Schema 2020-12: ${fault}.` });
  for (const { provider, refuses } of PROVIDERS) {
    for (const [keyword, value] of Object.entries(schema)) {
      const what = refuses?.(keyword, value);
      if (what) findings.push({ rule: 'keyword', provider, path, message: `${subject} has ${what}.` });
    }
  }
  forEachSubschema(schema, (child, _keyword, key) => {
    if (isRecord(child)) findings.push(...keywordFindings(child, typeof key === 'string' ? [...names, key] : names));
  });
  return findings;
}

/** What the providers would have against a tool that a client hands over as it is. */
export function providerFindings({ name, description = '', inputSchema = {} }: ToolLike): ProviderFinding[] {
  const findings: ProviderFinding[] = [];
  const root = inputSchema as Record<string, unknown>;
  if (!FUNCTION_NAME.test(name)) {
    findings.push({ rule: 'name', message: `The name does not match ${FUNCTION_NAME.source}.` });
  }
  if (description.length > MAX_DESCRIPTION) {
    const message = `The description has ${description.length} characters, and is cut after ${MAX_DESCRIPTION}.`;
    findings.push({ rule: 'description', provider: 'Claude Code', message });
  }
  const combinator = ROOT_COMBINATORS.find((keyword) => keyword in root);
  if (combinator) findings.push({ rule: 'root', message: `The input has "${combinator}" at its root.` });
  else if (!isRecord(root.properties)) {
    findings.push({ rule: 'root', provider: 'OpenAI', message: 'The input has no "properties".' });
  }
  try {
    const compiled = compileSchema(inputSchema);
    findings.push(...keywordFindings(root, []));
    for (const rules of PROVIDERS) {
      const { provider, argumentName, strict } = rules;
      for (const key of Object.keys(root.properties ?? {}).filter((one) => argumentName?.test(one) === false)) {
        const message = `The argument "${key}" does not match ${argumentName!.source}.`;
        findings.push({ rule: 'argument-name', provider, path: key, message });
      }
      const form = strict && strictSchema(compiled, strict);
      const isTooMuch = form?.schema && !strictBudget(rules).take(form.schema);
      const reason = isTooMuch ? 'the input has too many optional arguments or unions' : form?.reason;
      if (reason) findings.push({ rule: 'strict', provider, message: `It has no strict form: ${reason}.` });
    }
  } catch (error) {
    if (!isProjectError(error)) throw error;
    findings.push({ rule: 'schema', message: error.problems[0]!.message });
  }
  return findings;
}
