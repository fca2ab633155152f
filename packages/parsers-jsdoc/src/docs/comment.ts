import type { Doc } from '@class2mcp/core';

// Code and `{@link}` are matched too, so that an `@` inside them starts no tag. Nor does `@scope/name` or `@Call()`.
const TAG = /```[^]*?```|`[^`\n]*`|\{@[^}]*\}|(?<=^|\s)@([A-Za-z][\w-]*)(?=[\s{]|$)/g;

/** Parses a comment, from its opening slash to its closing one. */
export function parseComment(comment: string): Doc {
  const body = comment
    .replace(/^\/\*\*+/, '')
    .replace(/\*+\/$/, '')
    .split(/\r\n?|\n/)
    .map((line, index) => (index === 0 ? line : line.replace(/^\s*(\* ?)?/, '')).trimEnd())
    .join('\n');
  const starts = [...body.matchAll(TAG)].filter((match) => match[1] !== undefined);
  const tags = starts.map((match, index) => ({
    name: match[1]!,
    text: body.slice(match.index + match[0].length, starts[index + 1]?.index).trim(),
  }));
  return { text: body.slice(0, starts[0]?.index).trim(), tags };
}

/** Drops the `{type}` that a tag's text may start with. */
export function withoutType(text: string): string {
  if (!text.startsWith('{') || text.startsWith('{@')) return text;
  let depth = 0;
  for (let index = 0; index < text.length; index++) {
    if (text[index] === '{') depth++;
    if (text[index] === '}' && --depth === 0) return text.slice(index + 1).trimStart();
  }
  return text;
}

export interface ParamTag {
  /** Dotted for a property: `options.limit`. */
  name: string;
  text: string;
}

export function isParamTag({ name }: Doc['tags'][number]): boolean {
  return name === 'param' || name === 'arg' || name === 'argument';
}

/** Reads `{type} [name=default] - text`, where all but the name may be missing. */
export function parseParamTag(tag: string): ParamTag {
  const [, optional, plain, text = ''] =
    /^(?:\[([\w$.]+(?:\[\][\w$.]*)*)(?:\s*=(?:[^[\]]|\[[^\]]*\])*)?\]|(?:\.\.\.)?([^\s:]+)):?\s*([^]*)$/.exec(
      withoutType(tag),
    ) ?? [];
  return {
    name: (optional ?? plain ?? '').replaceAll('[]', ''),
    text: withoutType(text).replace(/^[-–—:](\s+|$)/, ''),
  };
}

export function paramTags(doc: Doc | undefined): ParamTag[] {
  return (doc?.tags ?? []).filter(isParamTag).map((tag) => parseParamTag(tag.text));
}
