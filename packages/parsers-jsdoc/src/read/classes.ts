import type { SourceClass, SourceType } from '@class2mcp/core/internal';
import { hasFile } from '../cache/footprint.js';
import { ast, type Node, type SourceFile, SyntaxKind, type Type } from '../compiler/typescript.js';
import { codeOf, isDeclarationFile, isInstalled } from '../project/packages.js';
import { TypeWalker } from '../types/walker.js';
import { decoratorsOf } from './decorators.js';
import { ownDoc } from './docs.js';
import { exportNameOf, type PackageExport, packageExportOf, variableOf } from './exports.js';
import { methodsOf } from './methods.js';
import {
  type ClassNode,
  declarationsOf,
  fileOf,
  hasModifier,
  isClassNode,
  locationOf,
  nameOf,
  parametersOf,
  withLazy,
} from './nodes.js';
import type { Reader } from './reader.js';

/** What only this package knows of a class. */
export const importers = new WeakMap<SourceClass, string>();

/** Every class in a file, in source order, those inside functions and namespaces too. */
export function classNodesIn(file: SourceFile): ClassNode[] {
  const found: ClassNode[] = [];
  // Nodes are decoded as they are visited, so only those whose text has the keyword are entered.
  const keywords = [...file.text.matchAll(/\bclass\b/g)].map((match) => match.index);
  let next = 0;
  const visit = (node: Node): void => {
    while (next < keywords.length && keywords[next]! < node.pos) next++;
    if (next === keywords.length || keywords[next]! >= node.end) return;
    if (isClassNode(node)) found.push(node);
    node.forEachChild(visit);
  };
  file.forEachChild(visit);
  return found;
}

function baseOf(reader: Reader, node: ClassNode): SourceClass | undefined {
  if (node.heritageClauses?.[0]?.token !== SyntaxKind.ExtendsKeyword) return undefined;
  const [type] = reader.heritage(node);
  // A mixin gives an intersection, whose first class is the one that it made.
  const parts: readonly Type[] = type?.isIntersectionType() ? type.getTypes() : type ? [type] : [];
  const base = parts.flatMap((part) => declarationsOf(part.getSymbol())).find(isClassNode);
  return base && base !== node ? reader.classOf(base) : undefined;
}

/** None where the class has its base's constructor, or passes everything on to it. */
function ownParameters(node: ClassNode): ast.ParameterDeclaration[] | undefined {
  const constructor = [...node.members].findLast(ast.isConstructorDeclaration);
  const parameters = parametersOf(constructor);
  const passesOn = !constructor || (parameters.length === 1 && parameters[0]!.dotDotDotToken);
  return passesOn ? undefined : parameters;
}

function constructorParametersOf(node: ClassNode, declared: SourceClass): string[] {
  const own = ownParameters(node)?.map((parameter) => nameOf(parameter) ?? parameter.name.getText());
  return own ?? declared.base?.constructorParameters() ?? [];
}

function hasOptionalArguments(node: ClassNode, declared: SourceClass): boolean {
  const own = ownParameters(node);
  if (!own) return declared.base?.hasOptionalArguments?.() ?? false;
  return own.length > 0 && own.every((each) => each.questionToken ?? each.initializer ?? each.dotDotDotToken);
}

function instanceTypeOf(reader: Reader, node: ClassNode): SourceType {
  const walker = TypeWalker.of(reader);
  return walker.complete(walker.read(reader.run(reader.checker.getTypeAtLocation.gen(node)), {}));
}

export function readClass(node: ClassNode, reader: Reader): SourceClass {
  const file = fileOf(node);
  const variable = ast.isClassExpression(node) ? variableOf(node) : undefined;
  const isForeign = isDeclarationFile(file) || isInstalled(file);
  const lazy = withLazy(
    {},
    {
      methods: () => methodsOf(reader, node, declared),
      foreign(): PackageExport | undefined {
        const found = isForeign ? packageExportOf(reader, node) : undefined;
        if (found) importers.set(declared, found.importer);
        return found;
      },
    },
  );
  const declared: SourceClass = withLazy(
    {
      name: nameOf(variable ?? node) ?? nameOf(node) ?? 'default',
      file,
      abstract: hasModifier(node, SyntaxKind.AbstractKeyword),
      constructorParameters: () => constructorParametersOf(node, declared),
      hasOptionalArguments: () => hasOptionalArguments(node, declared),
      instanceType: () => instanceTypeOf(reader, node),
      methods: () => lazy.methods,
    },
    {
      exportName: () => lazy.foreign?.exportName ?? (hasFile(codeOf(file)) ? exportNameOf(reader, node) : undefined),
      specifier: () => lazy.foreign?.specifier,
      base: () => baseOf(reader, node),
      doc: () => ownDoc(variable?.parent.parent ?? node),
      decorators: () => decoratorsOf(reader, node),
      location: () => locationOf(node),
    },
  );
  return declared;
}
