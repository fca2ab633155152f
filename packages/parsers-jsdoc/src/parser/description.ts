import type { Doc, MethodFacts, MethodInfo } from '@class2mcp/core';
import type { InternalMethodInfo } from '@class2mcp/core/internal';
import { withoutType } from '../docs/comment.js';
import { prose } from '../docs/prose.js';

function tagTexts(doc: Doc | undefined, ...names: string[]): string[] {
  return (doc?.tags ?? []).filter((tag) => names.includes(tag.name)).map((tag) => tag.text);
}

/** A comment's own words: its text, `@description` and `@remarks`, or else its `@summary`. */
export function wordsOf(doc: Doc | undefined): string[] {
  const words = [doc?.text, ...tagTexts(doc, 'description', 'desc', 'remarks')].flatMap((text) => prose(text) ?? []);
  return words.length > 0 ? words : tagTexts(doc, 'summary').flatMap((text) => prose(text) ?? []);
}

export function deprecationOf(doc: Doc | undefined): string[] {
  return tagTexts(doc, 'deprecated').map((text) => (prose(text) ? `Deprecated: ${prose(text)}` : 'Deprecated.'));
}

function returnsOf(doc: Doc): string[] {
  const texts = tagTexts(doc, 'returns', 'return').flatMap(
    (text) => prose(withoutType(text).replace(/^-\s+/, '')) ?? [],
  );
  return texts.map((text) => `Returns: ${text}`);
}

/** The method's own examples. One that starts with a parameter's name, as `@example limit 5` does, is that parameter's. */
function examplesOf(method: MethodInfo): string[] {
  const isOfParameter = (text: string): boolean => {
    const first = /^(\S+)\s+[^\s=(]/.exec(text)?.[1];
    return first !== undefined && Boolean((method as InternalMethodInfo).parameterNames?.().includes(first));
  };
  const texts = tagTexts(method.doc, 'example').filter((text) => text && !isOfParameter(text));
  return texts.map((text) => `Example:${text.includes('\n') ? '\n' : ' '}${text}`);
}

/** The words of `@mcpTool name`. More than one word is a mistake, since a name holds no space. */
function nameOf(doc: Doc): string | undefined {
  const [name] = tagTexts(doc, 'mcpTool')[0]?.split('\n') ?? [];
  if (name && /\s/.test(name)) {
    throw new Error(`"@mcpTool ${name}" takes one name, or none. Put the description before the tag.`);
  }
  return name || undefined;
}

export function parseDescription(method: MethodInfo): MethodFacts | undefined {
  const { doc } = method;
  if (!doc) return undefined;
  const words = wordsOf(doc);
  const afterName = prose(tagTexts(doc, 'mcpTool')[0]?.split('\n').slice(1).join('\n'));
  if (words.length === 0 && afterName) words.push(afterName);
  // Notes alone would displace a real description from a later parser.
  const notes = words.length > 0 ? [...returnsOf(doc), ...examplesOf(method), ...deprecationOf(doc)] : [];
  const facts = {
    name: nameOf(doc),
    title: prose(tagTexts(doc, 'title')[0]),
    description: [...words, ...notes].join('\n\n'),
  };
  const given = Object.entries(facts).filter(([, value]) => value);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}
