import { resolve, sep } from 'node:path';
import type { Location } from '@class2mcp/core/internal';
import { ast, type CheckerSymbol, type Node, SyntaxKind } from '../compiler/typescript.js';

export type ClassNode = ast.ClassDeclaration | ast.ClassExpression;

/** What declarations of several kinds may have. */
export interface Declaration extends Node {
  readonly name?: Node;
  readonly type?: Node;
  readonly initializer?: Node;
  readonly body?: Node;
  readonly parameters?: readonly ast.ParameterDeclaration[];
  readonly heritageClauses?: readonly ast.HeritageClause[];
}

export function isClassNode(node: Node | undefined): node is ClassNode {
  return node?.kind === SyntaxKind.ClassDeclaration || node?.kind === SyntaxKind.ClassExpression;
}

/** Decorators too. */
export function modifiersOf(node: Node): Node[] {
  return [...((node as { modifiers?: readonly Node[] }).modifiers ?? [])];
}

export function hasModifier(node: Node, kind: SyntaxKind): boolean {
  return modifiersOf(node).some((modifier) => modifier.kind === kind);
}

export function visibilityOf(node: Declaration): 'public' | 'protected' | 'private' {
  if (hasModifier(node, SyntaxKind.PrivateKeyword) || node.name?.kind === SyntaxKind.PrivateIdentifier)
    return 'private';
  return hasModifier(node, SyntaxKind.ProtectedKeyword) ? 'protected' : 'public';
}

/** A declaration's name, unless it is computed or a pattern. */
export function nameOf({ name }: Declaration): string | undefined {
  if (name && ast.isComputedPropertyName(name) && ast.isStringLiteral(name.expression)) return name.expression.text;
  const isPlain = name && (ast.isIdentifier(name) || ast.isStringLiteral(name) || ast.isNumericLiteral(name));
  return isPlain ? name.text : undefined;
}

export function fileOf(node: Node): string {
  const { fileName } = node.getSourceFile();
  return sep === '/' ? fileName : resolve(fileName);
}

export function locationOf(node: Declaration): Location {
  const { line, character } = node.getSourceFile().getLineAndCharacterOfPosition((node.name ?? node).getStart());
  return { file: fileOf(node), line: line + 1, column: character + 1 };
}

export function declarationsOf(symbol: CheckerSymbol | undefined): Declaration[] {
  return symbol?.declarations.flatMap((handle) => handle.resolve() ?? []) ?? [];
}

/** The class that a member or a constructor's parameter belongs to. */
export function classOfMember({ parent }: Node): ClassNode | undefined {
  const holder = parent.kind === SyntaxKind.Constructor ? parent.parent : parent;
  return isClassNode(holder) ? holder : undefined;
}

/** An expression without its parentheses and type assertions. */
export function unwrapped(node: Node): Node {
  const wraps =
    ast.isParenthesizedExpression(node) ||
    ast.isAsExpression(node) ||
    ast.isSatisfiesExpression(node) ||
    ast.isNonNullExpression(node) ||
    ast.isTypeAssertion(node);
  return wraps ? unwrapped(node.expression) : node;
}

/** The node that has a member's parameters: the method itself, or the function that a property is or holds. */
export function functionOf(member: Declaration): Declaration | undefined {
  const candidates: (Declaration | undefined)[] = [
    member,
    member.initializer && unwrapped(member.initializer),
    member.type,
  ];
  return candidates.find((node) => node?.parameters !== undefined);
}

/** Without `this`, which only types the receiver. */
export function parametersOf(node: Declaration | undefined): ast.ParameterDeclaration[] {
  return [...(node?.parameters ?? [])].filter((parameter) => nameOf(parameter) !== 'this');
}

/** Adds properties that are worked out when they are first read. */
export function withLazy<T extends object, L extends object>(target: T, makers: { [K in keyof L]: () => L[K] }): T & L {
  for (const key of Object.keys(makers) as (keyof L)[]) {
    let made: { value: unknown } | undefined;
    const get = (): unknown => (made ??= { value: makers[key]() }).value;
    Object.defineProperty(target, key, { get, enumerable: true, configurable: true });
  }
  return target as T & L;
}
