import {
  invalidHeaderAnnotation,
  PROVIDER_RULES,
  type ProviderFinding,
  providerFindings,
} from '@class2mcp/bridge/internal';
import type { Problem } from '@class2mcp/core/internal';
import type { Finding, Lint } from './lint.js';

type Remedy = { code: string; fix: string };

const ONE_OBJECT = {
  code: 'provider-schema',
  fix: 'Make the input one object with "properties", in JSON Schema 2020-12.',
};

/** Strict mode has none: it is the client's choice, and a tool without a strict form is still taken. */
const REMEDIES: Partial<Record<ProviderFinding['rule'], Remedy>> = {
  name: { code: 'provider-name', fix: 'Choose a name of ASCII letters, digits, _ and -, and 64 at most.' },
  'argument-name': {
    code: 'provider-name',
    fix: 'Choose a name of ASCII letters, digits, _, - and ., and 64 at most.',
  },
  schema: ONE_OBJECT,
  root: ONE_OBJECT,
  keyword: {
    code: 'provider-schema',
    fix: 'Say the rule in another way, such as an enum of texts or a range of letters.',
  },
  description: {
    code: 'long-description',
    fix: 'Shorten it, or give a shorter "description" under "tools" in the config.',
  },
};

const INVALID_HEADER = {
  code: 'invalid-header',
  fix: 'Put each x-mcp-header on a string, integer or boolean property, with a header name of its own.',
};

function findingOf({ code, fix }: Remedy, label: string, message: string, path?: string): Finding {
  const key = JSON.stringify(path ? `${code}:${path}` : code);
  return { code, path, message, fix: `${fix} To keep it, give ${label} ignoreFindings: [${key}] under "tools".` };
}

export const refusedByProvider: Lint = ({ entry: { label }, tool }) => {
  if (!tool) return [];
  const definition = tool.definition('modern');
  const findings = providerFindings(definition).flatMap(({ rule, provider = 'A provider', path, message }) => {
    const remedy = REMEDIES[rule];
    const effect = rule === 'description' ? 'does not show all of it' : 'refuses it';
    return remedy ? [findingOf(remedy, label, `${provider} ${effect}. ${message}`, path)] : [];
  });
  const fault = invalidHeaderAnnotation(definition.inputSchema);
  return fault ? [...findings, findingOf(INVALID_HEADER, label, `Clients leave the tool out. ${fault}`)] : findings;
};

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
