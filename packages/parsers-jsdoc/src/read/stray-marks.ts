import type { Problem, SourceClass } from '@class2mcp/core/internal';
import { ast, type Node, type SourceFile, SyntaxKind } from '../compiler/typescript.js';
import { decoratorsOf } from './decorators.js';
import { ownDoc } from './docs.js';
import { classOfMember, type Declaration, locationOf, nameOf } from './nodes.js';
import type { Reader } from './reader.js';

const MARK = /^(?:McpTool|Tool|McpResource|McpPrompt|McpComplete)$/;

const WHAT = new Map([
  [SyntaxKind.FunctionDeclaration, 'a function outside a class'],
  [SyntaxKind.VariableStatement, 'a variable'],
  [SyntaxKind.PropertyAssignment, 'a member of an object literal'],
  [SyntaxKind.MethodDeclaration, 'a member of an object literal'],
  [SyntaxKind.PropertyDeclaration, 'a property that holds no function'],
  [SyntaxKind.GetAccessor, 'an accessor'],
  [SyntaxKind.SetAccessor, 'an accessor'],
  [SyntaxKind.Constructor, 'a constructor'],
]);

function isServable(node: Declaration, declared: SourceClass | undefined): boolean {
  if (!declared) return false;
  if (node.kind === SyntaxKind.MethodDeclaration) return true;
  return declared.methods().some(({ name, kind }) => kind === 'property' && name === nameOf(node));
}

function markOf(reader: Reader, node: Declaration): string | undefined {
  if (ownDoc(node)?.tags.some(({ name }) => name.toLowerCase() === 'mcptool')) return 'mcpTool';
  return decoratorsOf(reader, node).find(({ name, from }) => MARK.test(name) && from?.includes('class2mcp'))?.name;
}

/** A warning for each of our marks that is on something other than a method of a class. */
export function strayMarks(reader: Reader, file: SourceFile): Problem[] {
  const problems: Problem[] = [];
  const visit = (node: Node): void => {
    if (!/@(?:\w+\.)?(?:mcp|tool\b)/i.test(file.text.slice(node.pos, node.end))) return;
    const what = WHAT.get(node.kind);
    const holder = what && classOfMember(node);
    const mark = what && !isServable(node, holder ? reader.classOf(holder) : undefined) && markOf(reader, node);
    if (mark) {
      problems.push({
        code: 'stray-mark',
        location: locationOf(node),
        subject: nameOf(node),
        message: `@${mark} is on ${what}, which cannot be served.`,
        fix: 'Put it on a method of an exported class. That method may simply call this.',
      });
    }
    if (!ast.isFunctionLike(node)) node.forEachChild(visit);
  };
  visit(file);
  return problems;
}
