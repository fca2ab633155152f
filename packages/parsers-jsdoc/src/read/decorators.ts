import type { DecoratorUse } from '@class2mcp/core';
import { ast, type Node } from '../compiler/typescript.js';
import { isInstalled, packageNameOf, packageOfSpecifier } from '../project/packages.js';
import { literalOf } from './constants.js';
import { importOf, pathOf } from './names.js';
import { declarationsOf, fileOf, modifiersOf, nameOf, unwrapped, withLazy } from './nodes.js';
import type { Reader } from './reader.js';

type Origin = Omit<DecoratorUse, 'args'>;

const MOST_RENAMES = 8;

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

/** A declaration's decorators, from the top. */
export function decoratorsOf(reader: Reader, node: Node): DecoratorUse[] {
  return modifiersOf(node).flatMap((modifier) => {
    if (!ast.isDecorator(modifier)) return [];
    const expression = unwrapped(modifier.expression);
    const call = ast.isCallExpression(expression) ? expression : undefined;
    const origin = originOf(reader, unwrapped(call?.expression ?? expression), fileOf(node));
    return withLazy(origin, {
      args: () => [...(call?.arguments ?? [])].map((argument) => literalOf(reader, argument)),
    });
  });
}
