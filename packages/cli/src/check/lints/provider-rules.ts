import { PROVIDER_RULES, providerFindings } from '@class2mcp/bridge/internal';
import type { Problem } from '@class2mcp/core/internal';
import type { Lint } from './lint.js';

const NAME = { code: 'provider-name', fix: 'Choose a name of ASCII letters, digits, _ and -, and 64 at most.' };
const SCHEMA = { code: 'provider-schema', fix: 'Make the input one object with "properties", in JSON Schema 2020-12.' };

export const refusedByProvider: Lint = ({ tool }) =>
  (tool ? providerFindings(tool.definition('modern')) : [])
    // Strict mode is the client's choice, and a tool without a strict form is still taken.
    .filter(({ rule }) => rule !== 'strict')
    .map(({ rule, provider = 'A provider', message }) => ({
      ...(rule === 'name' || rule === 'argument-name' ? NAME : SCHEMA),
      message: `${provider} refuses it. ${message}`,
    }));

export function tooManyTools(count: number): Problem[] {
  const over = [...new Set(Object.values(PROVIDER_RULES))].filter(({ maxTools = Infinity }) => count > maxTools);
  if (over.length === 0) return [];
  const limits = over.map(({ provider, maxTools }) => `${provider} takes ${maxTools}`).join(', and ');
  return [
    {
      code: 'too-many-tools',
      message: `There are ${count} tools. In one request, ${limits}.`,
      fix: 'Set search: true, or serve fewer with include and exclude.',
    },
  ];
}
