import type { Doc } from '@class2mcp/core';
import type { Node } from '../compiler/typescript.js';
import { SyntaxKind } from '../compiler/typescript.js';
import { isParamTag, paramTags, parseComment, parseParamTag } from '../docs/comment.js';
import {
  classOfMember,
  type Declaration,
  declarationsOf,
  functionOf,
  hasModifier,
  modifiersOf,
  nameOf,
  parametersOf,
} from './nodes.js';
import type { Reader } from './reader.js';

const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
/** What an override with words of its own still takes over, as it would the decorators of these names. */
const ALWAYS_INHERITED = new Set(['mcpTool', 'mcpIgnore', 'returns']);

function lastDocIn(trivia: string): string | undefined {
  return trivia.match(COMMENT)?.findLast((comment) => comment.startsWith('/**') && comment !== '/**/');
}

/** The comment above a declaration, or among its decorators, where the compiler does not look. */
export function ownDoc(node: Declaration): Doc | undefined {
  const file = node.getSourceFile();
  if (!file.text.slice(node.pos, (node.name ?? node).end).includes('/**')) return undefined;
  const starts: Node[] = [node, ...modifiersOf(node).slice(1)];
  if (node.name && node.name.pos !== node.pos) starts.push(node.name);
  for (const start of starts) {
    const trivia = file.text.slice(start.pos, start.getStart(file));
    // A comment that ends the line before belongs to that line.
    const comment = lastDocIn(
      start === node && /[^{(]/.test(file.text[start.pos - 1] ?? '')
        ? trivia.replace(/^[ \t]*\/\*\*.*\*\/[ \t]*\r?\n/, '')
        : trivia,
    );
    if (comment) return parseComment(comment);
  }
  return undefined;
}

/** The same member in the classes and interfaces that its holder extends or implements, nearest first. */
function ancestorsOf(reader: Reader, member: Declaration, name: string): Declaration[] {
  const found = new Set([member]);
  for (const each of found) {
    const holder: Declaration = classOfMember(each) ?? each.parent;
    for (const members of reader.inheritedMembers(holder)) {
      for (const declaration of declarationsOf(members.get(name))) found.add(declaration);
    }
  }
  return [...found].slice(1);
}

/** An override may rename its parameters, so `@param` follows their positions. */
function renamed(doc: Doc, from: Declaration, to: Declaration): Doc {
  const [before, after] = [from, to].map((node) => parametersOf(functionOf(node)).map(nameOf));
  const tags = doc.tags.map((tag) => {
    if (!isParamTag(tag)) return tag;
    const { name, text } = parseParamTag(tag.text);
    const [first, ...rest] = name.split('.');
    const now = after![before!.indexOf(first)];
    return now && now !== first ? { name: tag.name, text: `${[now, ...rest].join('.')} ${text}` } : tag;
  });
  return { ...doc, tags };
}

function merged(own: Doc | undefined, inherited: Doc): Doc {
  if (!own) return inherited;
  const text = own.text.replace(/\{@inheritDoc[^}]*\}/i, () => inherited.text).trim();
  const takesAll = !own.text || text !== own.text || own.tags.some(({ name }) => /^inheritdoc$/i.test(name));
  const described = new Set(
    paramTags(own)
      .filter((tag) => tag.text)
      .map((tag) => tag.name),
  );
  const tags = inherited.tags.filter((tag) =>
    isParamTag(tag)
      ? !described.has(parseParamTag(tag.text).name)
      : (takesAll || ALWAYS_INHERITED.has(tag.name)) && !own.tags.some(({ name }) => name === tag.name),
  );
  return { text: text || inherited.text, tags: [...own.tags, ...tags] };
}

/** A member's comment, with its gaps filled from its overloads, base classes and interfaces. */
export function memberDoc(reader: Reader, declarations: Declaration[], name: string): Doc | undefined {
  const [main] = declarations;
  if (!main) return undefined;
  const isStatic = hasModifier(main, SyntaxKind.StaticKeyword);
  let doc: Doc | undefined;
  for (const node of [...declarations, ...(isStatic ? [] : ancestorsOf(reader, main, name))]) {
    const found = ownDoc(node) ?? parameterPropertyDoc(node);
    if (found) doc = merged(doc, node === main ? found : renamed(found, node, main));
  }
  return doc;
}

function parameterPropertyDoc(node: Declaration): Doc | undefined {
  if (node.kind !== SyntaxKind.Parameter) return undefined;
  const text = paramTags(ownDoc(node.parent)).find((tag) => tag.name === nameOf(node))?.text;
  return text ? { text, tags: [] } : undefined;
}
