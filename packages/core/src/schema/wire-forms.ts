// The strings that stand for values with no JSON form.

export const BIGINT_PATTERN = '^-?[0-9]+$';

/** Reading a longer number takes time out of proportion to its length. */
export const MAX_BIGINT_DIGITS = 4096;

const BIGINT = new RegExp(BIGINT_PATTERN);
const DATE =
  /^(\d{4})-(\d\d)-(\d\d)(?:[Tt](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d))?$/;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

/** An RFC 3339 date and time with its zone, or a plain date. `Date` alone would roll 30 February over into March. */
export function isDateText(value: unknown): value is string {
  const match = typeof value === 'string' && DATE.exec(value);
  if (!match) return false;
  const [year, month, day] = [Number(match[1]), Number(match[2]), Number(match[3])];
  const leap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 ? (leap ? 29 : 28) : [4, 6, 9, 11].includes(month) ? 30 : 31;
  return month >= 1 && month <= 12 && day >= 1 && day <= days;
}

export function isBigintText(value: unknown): value is string {
  return typeof value === 'string' && value.length <= MAX_BIGINT_DIGITS && BIGINT.test(value);
}

/** With its padding, or with none. */
export function isBase64(value: unknown): value is string {
  if (typeof value !== 'string' || !BASE64.test(value)) return false;
  return value.endsWith('=') ? value.length % 4 === 0 : value.length % 4 !== 1;
}

export function isUrlText(value: unknown): value is string {
  return typeof value === 'string' && URL.canParse(value);
}

export function toBase64(bytes: Uint8Array): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString('base64');
}

/** None for an invalid date, or a year that RFC 3339 cannot write. */
export function dateText(date: Date): string | undefined {
  const year = date.getUTCFullYear();
  return year >= 0 && year <= 9999 ? date.toISOString() : undefined;
}
