import type { DecoratorUse } from '@class2mcp/core';
import type { SourceDecorator } from '@class2mcp/core/internal';
import { ast, type CheckerSymbol, type Node, SymbolFlags } from '../compiler/typescript.js';
import { isDeclarationFile, isInstalled, packageNameOf, packageOfSpecifier } from '../project/packages.js';
import { literalOf } from './constants.js';
import { importOf, pathOf } from './names.js';
import { declarationsOf, fileOf, modifiersOf, nameOf, unwrapped, withLazy } from './nodes.js';
import type { Reader } from './reader.js';

type Origin = Omit<DecoratorUse, 'args'>;

const MOST_RENAMES = 8;
const MOST_WRAPPERS = 4;

/** What the import alone says, for a package that has no types. */
function writtenOrigin(callee: Node): Origin {
  const path = pathOf(callee) ?? [callee.getText()];
  const imported = importOf(callee, path[0]!);
  const name = path.length === 1 && imported && imported.name !== 'default' ? imported.name : path.at(-1)!;
  const from = imported && packageOfSpecifier(imported.specifier);
  return from ? { name, from } : { name };
}

function originOf(reader: Reader, callee: Node, user: string, renames = 0): Origin {
  const symbol = reader.names.resolve(callee);
  const [handle] = symbol?.declarations ?? [];
  if (!symbol || !handle) return writtenOrigin(callee);
  if (!isInstalled(handle.path)) {
    // `export const Tool = McpTool` is a re-export in all but syntax.
    const value = declarationsOf(symbol).find(ast.isVariableDeclaration)?.initializer;
    const renamed = value && unwrapped(value);
    if (renamed && pathOf(renamed) && renames < MOST_RENAMES) return originOf(reader, renamed, user, renames + 1);
  }
  const name =
    symbol.name === 'default' ? (nameOf(declarationsOf(symbol)[0]!) ?? writtenOrigin(callee).name) : symbol.name;
  const from = packageNameOf(handle.path);
  return from && (isInstalled(handle.path) || from !== packageNameOf(user)) ? { name, from } : { name };
}

/** The names that a declaration calls, or hands to a call. */
function calleesIn(node: Node, found: Node[] = []): Node[] {
  if (ast.isCallExpression(node)) found.push(...[node.expression, ...node.arguments].map(unwrapped).filter(pathOf));
  node.forEachChild((child) => void calleesIn(child, found));
  return found;
}

const callsBySymbol = new WeakMap<CheckerSymbol, Origin[]>();

/** What one of the project's own decorators is made of, so that a wrapper around a mark is seen without running it. */
function callsOf(reader: Reader, decorator: CheckerSymbol): Origin[] {
  if (callsBySymbol.has(decorator)) return callsBySymbol.get(decorator)!;
  const calls = new Map<string, Origin>();
  const depths = new Map([[decorator, 0]]);
  for (const [symbol, depth] of depths) {
    for (const callee of declarationsOf(symbol).flatMap((node) => calleesIn(node))) {
      const target = reader.names.resolve(callee);
      if (!target || !(target.flags & (SymbolFlags.Function | SymbolFlags.BlockScopedVariable))) continue;
      const origin = originOf(reader, callee, fileOf(callee));
      calls.set(`${origin.from} ${origin.name}`, origin);
      if (depth < MOST_WRAPPERS && hasCode(target) && !depths.has(target)) depths.set(target, depth + 1);
    }
  }
  callsBySymbol.set(decorator, [...calls.values()]);
  return callsBySymbol.get(decorator)!;
}

function hasCode({ declarations }: CheckerSymbol): boolean {
  return declarations.some(({ path }) => !isInstalled(path) && !isDeclarationFile(path));
}

function readDecorator(reader: Reader, { expression: written }: ast.Decorator): SourceDecorator {
  const expression = unwrapped(written);
  const call = ast.isCallExpression(expression) ? expression : undefined;
  const callee = unwrapped(call?.expression ?? expression);
  const origin = originOf(reader, callee, fileOf(callee));
  const use = call?.arguments.length
    ? withLazy(origin, { args: () => [...call.arguments].map((argument) => literalOf(reader, argument)) })
    : { ...origin, args: [] };
  const symbol = reader.names.resolve(callee);
  return symbol && hasCode(symbol) ? Object.defineProperty(use, 'calls', { get: () => callsOf(reader, symbol) }) : use;
}

/** A declaration's decorators, from the top. */
export function decoratorsOf(reader: Reader, node: Node): SourceDecorator[] {
  return modifiersOf(node)
    .filter(ast.isDecorator)
    .map((decorator) => readDecorator(reader, decorator));
}
