import type { DecoratorUse } from '@class2mcp/core';
import type { SourceDecorator } from '@class2mcp/core/internal';
import { ast, type CheckerSymbol, type Node, SymbolFlags, SyntaxKind } from '../compiler/typescript.js';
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

/** A function that is called, with its arguments; or one that is handed to a call, which has none. */
interface Call {
  callee: Node;
  written: readonly Node[];
}

function callsIn(node: Node, found: Call[] = []): Call[] {
  if (ast.isCallExpression(node)) {
    const written = [...node.arguments];
    const handed = written.map((argument) => ({ callee: unwrapped(argument), written: [] }));
    found.push(...[{ callee: unwrapped(node.expression), written }, ...handed].filter(({ callee }) => pathOf(callee)));
  }
  node.forEachChild((child) => void callsIn(child, found));
  return found;
}

function useOf(reader: Reader, { callee, written }: Call): SourceDecorator {
  const origin = originOf(reader, callee, fileOf(callee));
  const args = (): unknown[] => written.map((argument) => literalOf(reader, argument));
  const use = written.length === 0 ? { ...origin, args: [] } : withLazy(origin, { args });
  const spelled = pathOf(callee)?.join('.') ?? origin.name;
  if (spelled !== origin.name) Object.defineProperty(use, 'spelled', { value: spelled });
  const symbol = reader.names.resolve(callee);
  if (symbol && hasCode(symbol)) Object.defineProperty(use, 'wraps', { get: () => makeupOf(reader, symbol).wraps });
  return use;
}

/** The function or constant that a call names, unless it is a local one. */
function functionOf(reader: Reader, { callee }: Call): CheckerSymbol | undefined {
  const target = reader.names.resolve(callee);
  if (!target || !(target.flags & (SymbolFlags.Function | SymbolFlags.BlockScopedVariable))) return undefined;
  return hasCode(target) && declarationsOf(target).some(isLocal) ? undefined : target;
}

const isLocal = ({ parent }: Node): boolean => Boolean(parent) && (ast.isBlock(parent) || isLocal(parent));

const mayMakeFunction = (node: Node): boolean =>
  ast.isFunctionLike(node) || ast.isCallExpression(node) || ast.isNewExpression(node);

/** Whether code sets a descriptor's `value`, or passes its `this` on to another function, as a method's wrapper does. */
function wrapsMethod(node: Node): boolean {
  const isAssignment = ast.isBinaryExpression(node) && node.operatorToken.kind === SyntaxKind.EqualsToken;
  if (isAssignment && pathOf(unwrapped(node.left))?.at(-1) === 'value' && mayMakeFunction(unwrapped(node.right)))
    return true;
  if (ast.isCallExpression(node) && /^(apply|call|bind)$/.test(pathOf(unwrapped(node.expression))?.at(-1) ?? '')) {
    if ([...node.arguments].some((argument) => unwrapped(argument).kind === SyntaxKind.ThisKeyword)) return true;
  }
  return node.forEachChild((child) => wrapsMethod(child) || undefined) ?? false;
}

/** What one of the project's own decorators is made of, so that a mark or a guard in it is seen without running it. */
interface Makeup {
  calls: DecoratorUse[];
  wraps: boolean;
}

const makeups = new WeakMap<CheckerSymbol, Makeup>();

function makeupOf(reader: Reader, decorator: CheckerSymbol): Makeup {
  if (makeups.has(decorator)) return makeups.get(decorator)!;
  const calls: DecoratorUse[] = [];
  const depths = new Map([[decorator, 0]]);
  for (const [symbol, depth] of depths) {
    for (const call of declarationsOf(symbol).flatMap((node) => callsIn(node))) {
      const target = functionOf(reader, call);
      if (!target) continue;
      calls.push(useOf(reader, call));
      if (depth < MOST_WRAPPERS && hasCode(target) && !depths.has(target)) depths.set(target, depth + 1);
    }
  }
  makeups.set(decorator, { calls, wraps: [...depths.keys()].flatMap(declarationsOf).some(wrapsMethod) });
  return makeups.get(decorator)!;
}

function hasCode({ declarations }: CheckerSymbol): boolean {
  return declarations.some(({ path }) => !isInstalled(path) && !isDeclarationFile(path));
}

function readDecorator(reader: Reader, { expression: decorator }: ast.Decorator): SourceDecorator {
  const expression = unwrapped(decorator);
  const call = ast.isCallExpression(expression) ? expression : undefined;
  const [callee, written] = [unwrapped(call?.expression ?? expression), [...(call?.arguments ?? [])]];
  const use = useOf(reader, { callee, written });
  const symbol = reader.names.resolve(callee);
  const inArguments = written.flatMap((argument) => callsIn(argument));
  const isOwn = symbol && hasCode(symbol);
  if (!isOwn && inArguments.length === 0) return use;
  let calls: DecoratorUse[] | undefined;
  const read = (): DecoratorUse[] => [
    ...inArguments.filter((each) => functionOf(reader, each)).map((each) => useOf(reader, each)),
    ...(isOwn ? makeupOf(reader, symbol).calls : []),
  ];
  return Object.defineProperty(use, 'calls', { get: () => (calls ??= read()) });
}

/** A declaration's decorators, from the top. */
export function decoratorsOf(reader: Reader, node: Node): SourceDecorator[] {
  return modifiersOf(node)
    .filter(ast.isDecorator)
    .map((decorator) => readDecorator(reader, decorator));
}
