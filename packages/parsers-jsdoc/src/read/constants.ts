import type { Json } from '@class2mcp/core/internal';
import { ast, type Node, NodeFlags, SyntaxKind } from '../compiler/typescript.js';
import { type Declaration, declarationsOf, hasModifier, nameOf, unwrapped } from './nodes.js';
import type { Reader } from './reader.js';

const MOST_DEPTH = 32;

const KEYWORDS = new Map<SyntaxKind, Json>([
  [SyntaxKind.TrueKeyword, true],
  [SyntaxKind.FalseKeyword, false],
  [SyntaxKind.NullKeyword, null],
]);

const ARITHMETIC = new Map<SyntaxKind, (left: number, right: number) => number>([
  [SyntaxKind.PlusToken, (left, right) => left + right],
  [SyntaxKind.MinusToken, (left, right) => left - right],
  [SyntaxKind.AsteriskToken, (left, right) => left * right],
  [SyntaxKind.SlashToken, (left, right) => left / right],
  [SyntaxKind.AsteriskAsteriskToken, (left, right) => left ** right],
]);

type Evaluate = (node: Node | undefined) => unknown;

const isText = (value: unknown): value is string | number => typeof value === 'string' || typeof value === 'number';

function binary({ left, operatorToken: { kind }, right }: ast.BinaryExpression, evaluate: Evaluate): unknown {
  const [a, b] = [evaluate(left), evaluate(right)];
  if (typeof a === 'number' && typeof b === 'number') return ARITHMETIC.get(kind)?.(a, b);
  return kind === SyntaxKind.PlusToken && isText(a) && isText(b) ? `${a}${b}` : undefined;
}

function list({ elements }: ast.ArrayLiteralExpression, evaluate: Evaluate): unknown[] {
  return [...elements].flatMap((item) => (ast.isSpreadElement(item) ? evaluate(item.expression) : [evaluate(item)]));
}

function record(reader: Reader, { properties }: ast.ObjectLiteralExpression, evaluate: Evaluate): unknown {
  const entries: [string, unknown][] = [];
  for (const property of properties) {
    if (ast.isSpreadAssignment(property)) {
      const spread = evaluate(property.expression);
      if (typeof spread !== 'object') return undefined;
      entries.push(...Object.entries(spread ?? {}));
      continue;
    }
    const name = ast.isComputedPropertyName(property.name) ? evaluate(property.name.expression) : nameOf(property);
    if (!isText(name)) return undefined;
    const value = ast.isShorthandPropertyAssignment(property)
      ? declared(
          reader,
          declarationsOf(reader.names.target(reader.checker.getShorthandAssignmentValueSymbol(property))),
          evaluate,
        )
      : evaluate((property as Declaration).initializer);
    entries.push([String(name), value]);
  }
  return Object.fromEntries(entries);
}

function declared(reader: Reader, declarations: Declaration[], evaluate: Evaluate): unknown {
  for (const node of declarations) {
    if (ast.isEnumMember(node)) return reader.checker.getConstantValue(node);
    const isConstant = ast.isVariableDeclaration(node)
      ? node.parent.flags & NodeFlags.Const
      : ast.isPropertyDeclaration(node) && hasModifier(node, SyntaxKind.ReadonlyKeyword);
    if (isConstant)
      return evaluate(
        node.initializer ?? (node.type && ast.isLiteralTypeNode(node.type) ? node.type.literal : undefined),
      );
  }
  return undefined;
}

function member(holder: unknown, key: unknown): unknown {
  const has = typeof holder === 'object' && holder !== null && isText(key) && Object.hasOwn(holder, key);
  return has ? (holder as Record<string, unknown>)[key] : undefined;
}

/** The value of an expression made of literals, constants and enum members. Each other part of it is `undefined`. */
export function literalOf(reader: Reader, expression: Node | undefined, depth = 0): unknown {
  if (!expression || depth > MOST_DEPTH) return undefined;
  const node = unwrapped(expression);
  const evaluate: Evaluate = (part) => literalOf(reader, part, depth + 1);
  if (KEYWORDS.has(node.kind)) return KEYWORDS.get(node.kind);
  if (ast.isStringLiteral(node) || ast.isNoSubstitutionTemplateLiteral(node)) return node.text;
  if (ast.isNumericLiteral(node)) return Number(node.text);
  if (ast.isArrayLiteralExpression(node)) return list(node, evaluate);
  if (ast.isObjectLiteralExpression(node)) return record(reader, node, evaluate);
  if (ast.isBinaryExpression(node)) return binary(node, evaluate);
  if (ast.isPrefixUnaryExpression(node)) {
    const operand = evaluate(node.operand);
    if (typeof operand !== 'number') return undefined;
    return node.operator === SyntaxKind.MinusToken
      ? -operand
      : node.operator === SyntaxKind.PlusToken
        ? operand
        : undefined;
  }
  if (ast.isTemplateExpression(node)) {
    const parts = [...node.templateSpans].flatMap((span) => [evaluate(span.expression), span.literal.text]);
    return parts.every(isText) ? node.head.text + parts.join('') : undefined;
  }
  if (ast.isElementAccessExpression(node)) return member(evaluate(node.expression), evaluate(node.argumentExpression));
  if (!ast.isIdentifier(node) && !ast.isPropertyAccessExpression(node)) return undefined;
  const value = declared(reader, declarationsOf(reader.names.resolve(node)), evaluate);
  return value === undefined && !ast.isIdentifier(node) ? member(evaluate(node.expression), node.name.text) : value;
}

function isJson(value: unknown): value is Json {
  if (typeof value === 'object') return value === null || Object.values(value).every(isJson);
  return typeof value === 'number' ? Number.isFinite(value) : value !== undefined;
}

/** An initialiser as it would travel, if all of it is constant. */
export function defaultOf(reader: Reader, initializer: Node | undefined): Json | undefined {
  if (initializer && ast.isBigIntLiteral(initializer)) return String(BigInt(initializer.text.slice(0, -1)));
  const value = literalOf(reader, initializer);
  return isJson(value) ? value : undefined;
}
