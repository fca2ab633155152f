// A type alias may carry rules for every value of it, as `/** @minimum 1 */ type Quantity = number` does.
import type { Doc } from '@class2mcp/core';
import type { SourceType } from '@class2mcp/core/internal';
import { ast, type Node, SymbolFlags, SyntaxKind } from '../compiler/typescript.js';
import { isConstraintTag } from '../parser/constraints.js';
import { isInstalled } from '../project/packages.js';
import { ownDoc } from '../read/docs.js';
import { declarationsOf } from '../read/nodes.js';
import type { Reader } from '../read/reader.js';

const MOST_HOPS = 8;

/** On a list, the tags for numbers and strings go to its items. These would be taken for the list's own. */
const OF_WHOLE_VALUE = /^(default|example|m(in|ax)(Items|Properties)|uniqueItems)/i;

const isAbsent = (node: Node): boolean =>
  node.kind === SyntaxKind.UndefinedKeyword ||
  (ast.isLiteralTypeNode(node) && node.literal.kind === SyntaxKind.NullKeyword);

/** `own` with the gaps filled from `other`. */
function merged(own: Doc | undefined, other: Doc | undefined): Doc | undefined {
  if (!own || !other) return own ?? other;
  const lacks = ({ name }: Doc['tags'][number]): boolean =>
    !own.tags.some((tag) => tag.name.toLowerCase() === name.toLowerCase());
  return { text: own.text || other.text, tags: [...own.tags, ...other.tags.filter(lacks)] };
}

function ofItems(reader: Reader, item: Node, hops: number): Doc | undefined {
  const tags = docOfType(reader, item, hops, true)?.tags.filter(({ name }) => !OF_WHOLE_VALUE.test(name));
  return tags?.length ? { text: '', tags } : undefined;
}

function docOfType(reader: Reader, node: Node | undefined, hops: number, isItem = false): Doc | undefined {
  if (!node || hops > MOST_HOPS) return undefined;
  if (
    ast.isParenthesizedTypeNode(node) ||
    (ast.isTypeOperatorNode(node) && node.operator === SyntaxKind.ReadonlyKeyword)
  ) {
    return docOfType(reader, node.type, hops, isItem);
  }
  if (ast.isUnionTypeNode(node)) {
    const [only, other] = [...node.types].filter((member) => !isAbsent(member));
    return other ? undefined : docOfType(reader, only, hops, isItem);
  }
  if (ast.isArrayTypeNode(node)) return isItem ? undefined : ofItems(reader, node.elementType, hops);
  if (!ast.isTypeReferenceNode(node)) return undefined;
  if (/^(Readonly)?(Array|Set)$/.test(node.typeName.getText())) {
    return isItem || !node.typeArguments ? undefined : ofItems(reader, node.typeArguments[0]!, hops);
  }
  const symbol = reader.names.resolve(node.typeName);
  if (!symbol || !(symbol.flags & SymbolFlags.TypeAlias)) return undefined;
  const [alias] = declarationsOf(symbol);
  const doc = alias && ownDoc(alias);
  const tags = doc?.tags.filter(({ name }) => isConstraintTag(name)) ?? [];
  // A library's words are about its type in general, and no help with an argument.
  const text = isInstalled(symbol.declarations[0]!.path) ? '' : (doc?.text ?? '');
  return merged(text || tags.length > 0 ? { text, tags } : undefined, docOfType(reader, alias?.type, hops + 1, isItem));
}

/** The comment of a parameter or property, with its gaps filled from the alias that its type is written as. */
export function withAliasDoc(
  reader: Reader,
  own: Doc | undefined,
  written: Node | undefined,
  type: SourceType,
): Doc | undefined {
  // Most names are those of objects, whose properties have comments of their own, and each name costs a question.
  return type.kind === 'object' || type.kind === 'date' ? own : merged(own, docOfType(reader, written, 0));
}
