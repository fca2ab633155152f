// What a field's name tells a browser and a password manager.
import { type Html, markup } from './html.js';

/** `user[apiKey]` is "api key". */
function wordsOf(field: string): string {
  const last = field.split(/[.[\]]/).findLast(Boolean)!;
  return last
    .replaceAll(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replaceAll(/[_-]+/g, ' ')
    .toLowerCase();
}

const isOneTimeCode = (field: string): boolean => /\b(?:t?otp|mfa|2fa)\b|^code$/.test(wordsOf(field));

export const isSecretField = (field: string): boolean =>
  /pass(?:w|phrase|code|\b)|secret|token|key\b|\b(?:pwd?|pin)\b/.test(wordsOf(field));

/** The first field whose name suggests a secret. With no such name, the last one must be the secret. */
function secretIndex(fields: readonly string[]): number {
  const found = fields.findIndex(isSecretField);
  return found === -1 ? fields.length - 1 : found;
}

/** Those before the secret. If the secret comes first, it is the next plain field, or else the secret itself. */
export function accountFields(fields: readonly string[]): string[] {
  const secretAt = secretIndex(fields);
  if (secretAt > 0) return fields.slice(0, secretAt);
  return [fields.find((field) => !isSecretField(field) && !isOneTimeCode(field)) ?? fields[0]!];
}

export function inputsFor(fields: readonly string[], values: Record<string, string> = {}): Html[] {
  const secretAt = secretIndex(fields);
  // Only what names the account is ever written back into the page.
  const kept = fields.map((field, at) => (at < secretAt && values[field]) || '');
  const focusAt = kept.indexOf('');
  return fields.map((field, at) => {
    const words = wordsOf(field);
    const masked = !isOneTimeCode(field) && (at === secretAt || isSecretField(field));
    const role = at === secretAt - 1 ? 'username' : at === secretAt ? 'current-password' : 'off';
    const label = words[0]!.toUpperCase() + words.slice(1);
    return markup`<label for="field-${String(at)}">${label.replace(/\b(?:api|pin|t?otp|mfa|id)\b/gi, (word) => word.toUpperCase())}</label>
<input id="field-${String(at)}" name="${field}" type="${masked ? 'password' : 'text'}" value="${kept[at]}"
 autocomplete="${isOneTimeCode(field) ? 'one-time-code' : role}" autocapitalize="none" spellcheck="false"${[
   words.includes('mail') && markup` inputmode="email"`,
   at <= secretAt && markup` required`,
   at === focusAt && markup` autofocus`,
 ]}>
`;
  });
}
