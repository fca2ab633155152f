import {
  ast,
  each,
  type Node,
  SymbolFlags,
  SyntaxKind,
  type Task,
  type Type,
  TypeFlags,
} from '../compiler/typescript.js';
import { isInstalled } from '../project/packages.js';
import { type Declaration, declarationsOf, isClassNode, nameOf } from '../read/nodes.js';
import type { Reader } from '../read/reader.js';

const MOST_HOPS = 4;
const WITH_MEMBERS = SymbolFlags.Interface | SymbolFlags.Class;

const KEYWORDS: [SyntaxKind, TypeFlags][] = [
  [SyntaxKind.StringKeyword, TypeFlags.String],
  [SyntaxKind.NumberKeyword, TypeFlags.Number],
  [SyntaxKind.BigIntKeyword, TypeFlags.BigInt],
  [SyntaxKind.BooleanKeyword, TypeFlags.BooleanLiteral],
  [SyntaxKind.TrueKeyword, TypeFlags.BooleanLiteral],
  [SyntaxKind.FalseKeyword, TypeFlags.BooleanLiteral],
  [SyntaxKind.TemplateLiteralType, TypeFlags.TemplateLiteral],
];

function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  node.forEachChild((child) => void children.push(child));
  return children;
}

/** The literals, keywords and names that a type or expression mentions, in order, through aliases and constants. */
function* mentions(reader: Reader, node: Node, hops: number): Generator<string> {
  const keyword = KEYWORDS.find(([kind]) => kind === node.kind);
  if (keyword) return yield `flag ${keyword[1]}`;
  if (ast.isStringLiteral(node) || ast.isNumericLiteral(node)) return yield `value ${node.text}`;
  if (ast.isPrefixUnaryExpression(node)) return yield `value ${node.getText()}`;
  if (ast.isTypeLiteralNode(node) && ast.isUnionTypeNode(node.parent)) return yield 'name __type';
  if (ast.isArrayTypeNode(node) && ast.isUnionTypeNode(node.parent)) return yield 'name Array';
  if (ast.isPropertySignatureDeclaration(node) || ast.isPropertyDeclaration(node) || ast.isPropertyAssignment(node)) {
    yield `value ${nameOf(node)}`;
    const value = (node as Declaration).initializer ?? (node as Declaration).type;
    if (value) yield* mentions(reader, value, hops);
  } else if (ast.isIdentifier(node) || ast.isQualifiedName(node)) {
    yield `name ${ast.isIdentifier(node) ? node.text : node.right.text}`;
    const symbol = hops < MOST_HOPS ? reader.names.resolve(node) : undefined;
    const leads = symbol && symbol.flags & (SymbolFlags.TypeAlias | SymbolFlags.Variable | WITH_MEMBERS);
    if (!leads || (isInstalled(symbol.declarations[0]!.path) && !(symbol.flags & SymbolFlags.TypeAlias))) return;
    if (symbol.flags & WITH_MEMBERS && ast.isUnionTypeNode(node.parent.parent)) return;
    for (const declaration of declarationsOf(symbol)) {
      const parts =
        ast.isInterfaceDeclaration(declaration) || isClassNode(declaration)
          ? declaration.members
          : [declaration.initializer ?? declaration.type];
      for (const part of parts) if (part) yield* mentions(reader, part, hops + 1);
    }
  } else if (!ast.isFunctionLike(node)) {
    for (const child of childrenOf(node)) yield* mentions(reader, child, hops);
  }
}

/** How a member would be mentioned. */
function* keyOf(type: Type): Task<string> {
  const keyword = KEYWORDS.find(([, flags]) => type.flags & flags);
  if (keyword) return `flag ${keyword[1]}`;
  if (type.flags & TypeFlags.EnumLiteral)
    return `name ${(yield* (yield* type.getSymbol.gen())!.getParent.gen())?.name}`;
  if (type.isLiteralType()) return `value ${type.value}`;
  return `name ${((yield* type.getAliasSymbol.gen()) ?? (yield* type.getSymbol.gen()))?.name}`;
}

/**
 * The checker sorts a union's members, though it keeps an enum's as declared. This puts them back as they were
 * written, as far as that can be told, with `null` and `undefined` last.
 */
export function* inSourceOrder(
  reader: Reader,
  members: Type[],
  wholes: readonly Type[],
  written: Node | undefined,
): Task<Type[]> {
  const values = members.filter(({ flags }) => !(flags & (TypeFlags.Null | TypeFlags.VoidLike)));
  const absent = members.filter((member) => !values.includes(member)).toReversed();
  const isOneKind = (flags: TypeFlags): boolean => values.every((value) => value.flags & flags);
  if (values.length < 2 || isOneKind(TypeFlags.BooleanLiteral) || isOneKind(TypeFlags.EnumLiteral))
    return [...values, ...absent];
  const keys = yield* each(values, keyOf);
  const aliases = yield* each(wholes, (whole) => whole.getAliasSymbol.gen());
  const sources = [...aliases.flatMap(declarationsOf).map((alias) => alias.type), written];
  const wanted = new Set(keys);
  const ranks = new Map<string, number>();
  search: for (const source of sources) {
    for (const key of source ? mentions(reader, source, 0) : []) {
      if (wanted.has(key) && !ranks.has(key)) ranks.set(key, ranks.size);
      if (ranks.size >= wanted.size - 1) break search;
    }
  }
  const ranked = values.map((value, index) => ({ value, rank: ranks.get(keys[index]!) ?? ranks.size }));
  return [...ranked.toSorted((a, b) => a.rank - b.rank).map(({ value }) => value), ...absent];
}
