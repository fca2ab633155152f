/** OpenAI's Chat Completions and Responses APIs, Anthropic's Messages API, and Gemini. */
export type FunctionFormat = 'openai' | 'openai-responses' | 'anthropic' | 'gemini';

/** What a provider's strict mode takes. */
export interface StrictRules {
  /** Every property must be required, so an optional one takes `null` instead. */
  allRequired: boolean;
  recursion: boolean;
  /** Whether a constraint may stay in the schema. */
  carries(keyword: string, value: unknown): boolean;
  /** The most that all the strict tools of one request may have together. */
  perRequest?: StrictCost;
}

export interface StrictCost {
  tools: number;
  optionals: number;
  unions: number;
}

export interface ProviderRules {
  provider: string;
  maxTools?: number;
  /** What the name of a top-level argument must match. */
  argumentName?: RegExp;
  /** What is wrong with a keyword that the provider refuses in any mode. It follows "has". */
  refuses?(this: void, keyword: string, value: unknown): string | undefined;
  strict?: StrictRules;
}

/** The names that every provider takes. */
export const FUNCTION_NAME = /^[A-Za-z_][A-Za-z0-9_-]{0,63}$/;

/** What no provider takes at the root of a schema. */
export const ROOT_COMBINATORS = ['$ref', 'allOf', 'anyOf', 'oneOf', 'not', 'enum', 'const'];

const FORMATS: unknown[] = ['date-time', 'time', 'date', 'duration', 'email', 'hostname', 'ipv4', 'ipv6', 'uuid'];
const OPENAI_CONSTRAINTS = new Set([
  'exclusiveMaximum',
  'exclusiveMinimum',
  'maximum',
  'maxItems',
  'minimum',
  'minItems',
  'multipleOf',
  'pattern',
]);

/** Claude Code cuts a tool's description here. */
export const MAX_DESCRIPTION = 2048;

/** Each escape, and each start of a lookaround, so that an escaped backslash or bracket is not taken for one. */
const tokensOf = (pattern: unknown): string[] => String(pattern).match(/\\[pP]\{|\\.|\(\?<?[=!]/gs) ?? [];
const hasLookaround = (pattern: unknown): boolean => tokensOf(pattern).some((token) => token.startsWith('('));
const hasPropertyEscape = (pattern: unknown): boolean => tokensOf(pattern).some((token) => /^\\p\{/i.test(token));

function openAiRefuses(keyword: string, value: unknown): string | undefined {
  const patterns = keyword === 'patternProperties' ? Object.keys(value ?? {}) : keyword === 'pattern' ? [value] : [];
  return patterns.some(hasPropertyEscape) ? 'a pattern with \\p{…}' : undefined;
}

function openAiCarries(keyword: string, value: unknown): boolean {
  if (keyword === 'format') return FORMATS.includes(value);
  if (keyword === 'pattern') return !hasLookaround(value) && !hasPropertyEscape(value);
  if (keyword !== 'enum') return OPENAI_CONSTRAINTS.has(keyword);
  // An optional property's list gains `null`.
  const values = value as unknown[];
  return values.length < 250 || values.join('').length <= 15_000;
}

function anthropicCarries(keyword: string, value: unknown): boolean {
  if (keyword === 'format') return value === 'uri' || FORMATS.includes(value);
  return keyword === 'enum' || (keyword === 'minItems' && Number(value) < 2);
}

function geminiRefuses(keyword: string, value: unknown): string | undefined {
  if (keyword !== 'enum' || !Array.isArray(value)) return undefined;
  if (value.some((one) => typeof one === 'number')) return 'an enum of numbers';
  return value.length === 0 || value.includes('') ? 'an enum that is empty, or holds empty text' : undefined;
}

const OPENAI: ProviderRules = {
  provider: 'OpenAI',
  maxTools: 128,
  refuses: openAiRefuses,
  strict: { allRequired: true, recursion: true, carries: openAiCarries },
};

export const PROVIDER_RULES: Record<FunctionFormat, ProviderRules> = {
  openai: OPENAI,
  'openai-responses': OPENAI,
  anthropic: {
    provider: 'Anthropic',
    argumentName: /^[A-Za-z0-9_.-]{1,64}$/,
    strict: {
      allRequired: false,
      recursion: false,
      perRequest: { tools: 20, optionals: 24, unions: 16 },
      carries: anthropicCarries,
    },
  },
  gemini: { provider: 'Gemini', maxTools: 512, refuses: geminiRefuses },
};
