/** OpenAI's Chat Completions and Responses APIs, Anthropic's Messages API, and Gemini. */
export type FunctionFormat = 'openai' | 'openai-responses' | 'anthropic' | 'gemini';

/** What a provider's strict mode takes. */
export interface StrictRules {
  /** Every property must be required, so an optional one takes `null` instead. */
  allRequired: boolean;
  recursion: boolean;
  /** Whether a constraint may stay in the schema. */
  carries(keyword: string, value: unknown): boolean;
  maxTools?: number;
}

export interface ProviderRules {
  provider: string;
  maxTools?: number;
  /** What the name of a top-level argument must match. */
  argumentName?: RegExp;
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

const OPENAI: ProviderRules = {
  provider: 'OpenAI',
  maxTools: 128,
  strict: {
    allRequired: true,
    recursion: true,
    carries: (keyword, value) => (keyword === 'format' ? FORMATS.includes(value) : OPENAI_CONSTRAINTS.has(keyword)),
  },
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
      maxTools: 20,
      carries: (keyword, value) =>
        keyword === 'format' ? value === 'uri' || FORMATS.includes(value) : keyword === 'minItems' && Number(value) < 2,
    },
  },
  gemini: { provider: 'Gemini', maxTools: 512 },
};
