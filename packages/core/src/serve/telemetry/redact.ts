// Takes credentials out of a text for the log. Each pattern reads the text once, since a caller may have written it.

const MAX_TEXT = 8000;
// A shorter token would match ordinary words.
const MIN_TOKEN = 6;
const REDACTED = '[redacted]';

const BEARER = /\b(Bearer) +(?=[\w.~+/-]*[\d._-]\w)[\w.~+/-]{8,}=*/gi;
const BASIC = /\b(Basic) +([a-z\d+/]+=*)/gi;
const JWT = /(?<![\w-])eyJ[\w-]{8,}\.[\w-]+\.?[\w-]*/g;
const AFTER_SCHEME = /:\/\/\S+/g;
const USER = /:\/\/[^/:]*:/;
/** A name that is set as in a query, a connection string or JSON. Only a password counts before a bare colon. */
const SECRET_NAME = String.raw`(?:password|passwd|pwd) ?:|(?:password|passwd|pwd|passphrase|secret|token|api[_-]?key)(?:\\?["'] ?:| ?=)`;
const SETTING = new RegExp(String.raw`((?:${SECRET_NAME}) ?)(?:"(?:[^"\\]|\\.)*"?|'[^']*'?|\S+)`, 'gi');

/** A password may hold a slash or an at sign, so it runs from the user's colon to the last at sign. */
function withoutPassword(url: string): string {
  const end = url.lastIndexOf('@');
  const user = USER.exec(url);
  const start = user ? user.index + user[0].length : Infinity;
  return start < end ? url.slice(0, start) + REDACTED + url.slice(end) : url;
}

/** "Basic" is an ordinary word too. A credential is `user:password` in base64. */
function withoutBasic(all: string, scheme: string, encoded: string): string {
  return Buffer.from(encoded, 'base64').includes(':') ? `${scheme} ${REDACTED}` : all;
}

/** Cuts at a space where there is one, since half of a credential would not be recognised. */
function shortened(text: string): string {
  if (text.length <= MAX_TEXT) return text;
  const space = text.lastIndexOf(' ', MAX_TEXT);
  return text.slice(0, space === -1 ? MAX_TEXT : space);
}

/** `token` is the caller's own, which may have any form. The result is short enough for a line of the log. */
export function redact(text: string, token: string | undefined): string {
  return shortened(token && token.length >= MIN_TOKEN ? text.replaceAll(token, REDACTED) : text)
    .replaceAll(BEARER, `$1 ${REDACTED}`)
    .replaceAll(BASIC, withoutBasic)
    .replaceAll(JWT, REDACTED)
    .replaceAll(AFTER_SCHEME, withoutPassword)
    .replaceAll(SETTING, `$1${REDACTED}`);
}
