import { isProjectError, isRecord } from '@class2mcp/core/internal';
import { compileSchema } from '../schema/compile.js';
import { FUNCTION_NAME, PROVIDER_RULES, ROOT_COMBINATORS } from './rules.js';
import { strictSchema } from './strict-schema.js';
import type { ToolLike } from './to-function.js';

export interface ProviderFinding {
  rule: 'name' | 'schema' | 'root' | 'argument-name' | 'strict';
  /** Absent when it holds for all of them. */
  provider?: string;
  message: string;
}

/** What the providers would have against a tool that a client hands over as it is. */
export function providerFindings({ name, inputSchema = {} }: ToolLike): ProviderFinding[] {
  const findings: ProviderFinding[] = [];
  const root = inputSchema as Record<string, unknown>;
  if (!FUNCTION_NAME.test(name)) {
    findings.push({ rule: 'name', message: `The name does not match ${FUNCTION_NAME.source}.` });
  }
  const combinator = ROOT_COMBINATORS.find((keyword) => keyword in root);
  if (combinator) findings.push({ rule: 'root', message: `The input has "${combinator}" at its root.` });
  else if (!isRecord(root.properties)) {
    findings.push({ rule: 'root', provider: 'OpenAI', message: 'The input has no "properties".' });
  }
  try {
    const compiled = compileSchema(inputSchema);
    for (const { provider, argumentName, strict } of new Set(Object.values(PROVIDER_RULES))) {
      for (const key of Object.keys(root.properties ?? {}).filter((one) => argumentName?.test(one) === false)) {
        const message = `The argument "${key}" does not match ${argumentName!.source}.`;
        findings.push({ rule: 'argument-name', provider, message });
      }
      const reason = strict && strictSchema(compiled, strict).reason;
      if (reason) findings.push({ rule: 'strict', provider, message: `It has no strict form: ${reason}.` });
    }
  } catch (error) {
    if (!isProjectError(error)) throw error;
    findings.push({ rule: 'schema', message: error.problems[0]!.message });
  }
  return findings;
}
