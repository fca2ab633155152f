import type { JsonSchema } from '@class2mcp/core';

/** The keywords that say the same as one rule, given the rule's arguments. None where JSON Schema cannot. */
export type Translate = (...args: unknown[]) => JsonSchema | undefined;

export const isCount = (value: unknown): value is number => Number.isInteger(value) && (value as number) >= 0;

const escape = (text: string): string => text.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&');
const optionsIn = (options: unknown): [string, unknown][] => Object.entries(options ?? {});

/** For a rule whose options would change what it takes. */
const plainly =
  (schema: JsonSchema): Translate =>
  (options) =>
    optionsIn(options).length === 0 ? schema : undefined;

const inEnglish =
  (pattern: string): Translate =>
  (locale) =>
    locale === undefined || locale === 'en-US' ? { pattern } : undefined;

const always =
  (pattern: string): Translate =>
  () => ({ pattern });

/** JSON Schema's patterns are Unicode ones, with no flags. */
const matches: Translate = (given, modifiers) => {
  const { source, flags } = given instanceof RegExp ? given : { source: String(given), flags: modifiers ?? '' };
  if (typeof flags !== 'string' || /[^dgu]/.test(flags)) return undefined;
  if (!flags.includes('u') && /\\[pPu]\{/.test(source)) return undefined;
  // The Unicode syntax forbids escaping a character that needs no escape.
  const pattern = source.replaceAll(/\\([^])/g, (escaped, char: string) =>
    /[ !"#%&',:;<=>@_`~-]/.test(char) ? `\\x${char.charCodeAt(0).toString(16)}` : escaped,
  );
  return [source, pattern].filter(isUnicodePattern).map((valid) => ({ pattern: valid }))[0];
};

function isUnicodePattern(pattern: string): boolean {
  try {
    return new RegExp(pattern, 'u').unicode;
  } catch {
    return false;
  }
}

const HEX = '[0-9a-fA-F]';
const HASH_LENGTHS = new Map(
  Object.entries({ md4: 32, md5: 32, sha1: 40, sha256: 64, sha384: 96, sha512: 128, crc32: 8, crc32b: 8 }),
);

const isUuid: Translate = (given) => {
  const versions = [given].flat().join('');
  if (!/^[1-8]+$/.test(versions)) return { format: 'uuid' };
  return { format: 'uuid', pattern: `^${HEX}{8}-${HEX}{4}-[${versions}]${HEX}{3}-[89abAB]${HEX}{3}-${HEX}{12}$` };
};

/** The rules that refuse anything but a string. */
export const STRING_RULES: Record<string, Translate> = {
  isString: () => ({}),
  minLength: (min) => (isCount(min) ? { minLength: min } : undefined),
  maxLength: (max) => (isCount(max) ? { maxLength: max } : undefined),
  isLength: (min, max) => ({ ...(isCount(min) && { minLength: min }), ...(isCount(max) && { maxLength: max }) }),
  matches,
  contains: (seed) => ({ pattern: escape(String(seed)) }),
  notContains: (seed) => ({ pattern: `^(?![\\s\\S]*${escape(String(seed))})` }),
  isEmail: plainly({ format: 'email' }),
  // Without this option it takes `example.com`, which is no URI.
  isUrl: (options) =>
    optionsIn(options).some(([key, on]) => key === 'require_protocol' && on) ? { format: 'uri' } : {},
  isUuid,
  isIp: (version) => (String(version) === '4' ? { format: 'ipv4' } : {}),
  isRFC3339: () => ({ format: 'date-time' }),
  isAlpha: inEnglish('^[A-Za-z]+$'),
  isAlphanumeric: inEnglish('^[0-9A-Za-z]+$'),
  isAscii: always('^[\\x00-\\x7F]+$'),
  isBase32: always('^(?=(?:.{8})+$)[A-Z2-7]+=*$'),
  isBase58: always('^[A-HJ-NP-Za-km-z1-9]*$'),
  isBase64: plainly({ contentEncoding: 'base64' }),
  isJson: () => ({ contentMediaType: 'application/json' }),
  isBooleanString: () => ({ enum: ['true', 'false', '1', '0'] }),
  isNumberString: plainly({ pattern: '^[+-]?([0-9]*[.])?[0-9]+$' }),
  isHexadecimal: always(`^(0[xXhH])?${HEX}+$`),
  isHexColor: always(`^#?(${HEX}{3,4}|${HEX}{6}|${HEX}{8})$`),
  isOctal: always('^(0[oO])?[0-7]+$'),
  isMongoId: always(`^(${HEX}{2}|0[xXhH])${HEX}{22}$`),
  isHash: (algorithm) => {
    const length = HASH_LENGTHS.get(String(algorithm));
    return length ? { pattern: `^${HEX}{${length}}$` } : {};
  },
  isEthereumAddress: always(`^0[xX]${HEX}{40}$`),
  IsFirebasePushId: always('^[a-zA-Z0-9_-]{20}$'),
  isMilitaryTime: always('^([01]\\d|2[0-3]):?[0-5]\\d$'),
  isISRC: always('^[A-Z]{2}[0-9A-Z]{3}\\d{7}$'),
};
