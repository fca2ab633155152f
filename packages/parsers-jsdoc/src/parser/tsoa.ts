// tsoa reads the same tags, but lets the message of a failed rule follow each value.
import type { Doc, ParameterInfo } from '@class2mcp/core';
import { packageOf } from '../project/packages.js';

const isTsoa = (name = ''): boolean => name === 'tsoa' || name === '@tsoa/runtime';

/** Whether tsoa reads this value's tags too. A property's type is read once, so only its package can tell. */
export function isReadByTsoa({ method, location }: ParameterInfo): boolean {
  if (method) return method.decorators.some(({ from }) => isTsoa(from));
  return Boolean(location && packageOf(location.file)?.dependencies?.some(isTsoa));
}

/** A pattern that ends in `$`, a quote or a slash before a space cannot go on, whoever reads it. */
const CLOSED = /^(?:\^\S*[^\\\s]\$|(["'`/])\S*[^\\\s]\1)(?= [^|])/;

export function withoutMessages(tags: Doc['tags'], parameter: ParameterInfo): Doc['tags'] {
  return tags.map(({ name, text }) => {
    if (name !== 'pattern') return { name, text };
    const isQuoted = /^["'`/]/.test(text);
    return {
      name,
      text: CLOSED.exec(text)?.[0] ?? (!isQuoted && isReadByTsoa(parameter) ? text.split(' ')[0]! : text),
    };
  });
}

/** `@minDate` and `@maxDate` in words, since JSON Schema has no keyword for them. */
export function dateLimitsOf(tags: Doc['tags']): string[] {
  return tags.flatMap(({ name, text }) => {
    const words = name === 'minDate' ? 'Not before' : name === 'maxDate' ? 'Not after' : undefined;
    return words && text ? `${words} ${text.split(/\s/)[0]}.` : [];
  });
}
