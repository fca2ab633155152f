import { createHash } from 'node:crypto';
import { basename, dirname, parse } from 'node:path';

const MAX_LENGTH = 64;

/** `listIDsByHTTPStatus` is list, ids, by, http, status. */
export function wordsOf(name: string): string[] {
  return name
    .replaceAll(/(?<=[\p{Ll}\p{Lo}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})/gu, ' ')
    .toLowerCase()
    .split(/[\s_$#]+/)
    .filter(Boolean);
}

/** The description that nobody gave. */
export function nameInWords(method: string): string {
  const text = wordsOf(method).join(' ') || method;
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** A name that every client takes. Where letters are lost, a hash of the whole keeps two names apart. */
function portable(name: string): string {
  const plain = name.replaceAll(/[^\w-]+/g, '_');
  const valid = /^[A-Za-z_]/.test(plain) ? plain : `_${plain}`;
  if (valid.length <= MAX_LENGTH && !/[^\0-\x7f]/.test(name)) return valid; // oxlint-disable-line no-control-regex
  const hash = createHash('sha256').update(name).digest('hex').slice(0, 8);
  return `${valid.slice(0, MAX_LENGTH - hash.length - 1).replace(/_+$/, '')}_${hash}`;
}

/** A default export with no name goes by its file: `order.service.ts` is `OrderService`. */
export function classNameOf({ name, file }: { name: string; file: string }): string {
  if (name !== 'default') return name;
  const stem = parse(file).name === 'index' ? basename(dirname(file)) : parse(file).name;
  return stem.replaceAll(/(?:^|[\s._-]+)(.)/gu, (_, first: string) => first.toUpperCase());
}

export function defaultName(
  className: string,
  method: string,
  { naming, prefix }: { naming?: 'class_method' | 'method'; prefix?: string },
): string {
  const asWritten = naming === 'method';
  const classPart = asWritten ? '' : wordsOf(className.replace(/(?<=.)(Service|Controller)$/, '')).join('_');
  const parts = [prefix?.replace(/_$/, '') ?? classPart, asWritten ? method : wordsOf(method).join('_')];
  return portable(parts.filter(Boolean).join('_'));
}
