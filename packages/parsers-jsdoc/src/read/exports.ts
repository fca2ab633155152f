import { ast, type Node, type SourceFile, SymbolFlags, SyntaxKind } from '../compiler/typescript.js';
import { isDeclarationFile, isInstalled, packageNameOf, packageOfSpecifier } from '../project/packages.js';
import { type ClassNode, declarationsOf, fileOf, hasModifier, isClassNode, nameOf, unwrapped } from './nodes.js';
import type { Reader } from './reader.js';

/** The variable that a class expression is assigned to. */
export function variableOf(node: ClassNode): ast.VariableDeclaration | undefined {
  let at: Node = node.parent;
  while (unwrapped(at) === node) at = at.parent;
  return ast.isVariableDeclaration(at) ? at : undefined;
}

function* namesGivenTo(local: string, file: SourceFile): Generator<string> {
  const isLocal = (node: Node): boolean => ast.isIdentifier(node) && node.text === local;
  for (const statement of file.statements) {
    if (ast.isExportAssignment(statement) && isLocal(unwrapped(statement.expression))) yield 'default';
    if (ast.isVariableStatement(statement) && hasModifier(statement, SyntaxKind.ExportKeyword)) {
      for (const variable of statement.declarationList.declarations) {
        if (variable.initializer && isLocal(unwrapped(variable.initializer))) yield nameOf(variable) ?? local;
      }
    }
    if (!ast.isExportDeclaration(statement) || statement.moduleSpecifier || statement.isTypeOnly) continue;
    if (!statement.exportClause || !ast.isNamedExports(statement.exportClause)) continue;
    for (const { name, propertyName, isTypeOnly } of statement.exportClause.elements) {
      if (!isTypeOnly && isLocal(propertyName ?? name)) yield name.text;
    }
  }
}

/** `module.exports = { A }` and the like, which only the checker understands. */
function commonJsName(reader: Reader, node: ClassNode): string | undefined {
  const { checker } = reader;
  const module = checker.getSymbolOfSourceFile(node.getSourceFile().fileName);
  if (!module) return undefined;
  const whole = module.getExports().get('export=' as never);
  const holds = (symbol: typeof module): boolean =>
    declarationsOf(checker.getTypeOfSymbol(symbol).getSymbol()).includes(node);
  if (whole && holds(whole)) return 'default';
  return (whole ? checker.getTypeOfSymbol(whole).getProperties() : checker.getExportsOfModule(module)).find(holds)
    ?.name;
}

/** What a class's own file exports it as. */
export function exportNameOf(reader: Reader, node: ClassNode): string | undefined {
  const file = node.getSourceFile();
  if (/\.c?js$/.test(file.fileName) && /\bexports\b/.test(file.text)) {
    const name = commonJsName(reader, node);
    if (name) return name;
  }
  if (ast.isExportAssignment(node.parent)) return 'default';
  const variable = ast.isClassExpression(node) ? variableOf(node) : undefined;
  const statement = variable?.parent.parent ?? node;
  if (statement.parent !== file) return undefined;
  const local = nameOf(variable ?? node);
  if (hasModifier(statement, SyntaxKind.DefaultKeyword)) return 'default';
  if (hasModifier(statement, SyntaxKind.ExportKeyword)) return local;
  return local === undefined ? undefined : [...namesGivenTo(local, file)][0];
}

/** How to import a class of another package, and a file of the project from which that works. */
export interface PackageExport {
  specifier: string;
  exportName: string;
  importer: string;
}

/** The import specifiers in the project's own files, by the package that they name. */
const packageImports = new WeakMap<Reader, Map<string | undefined, Map<string, Node>>>();

function importsOfPackage(reader: Reader, name: string): Map<string, Node> {
  if (!packageImports.has(reader)) {
    const byPackage = new Map<string | undefined, Map<string, Node>>();
    const own = [...reader.unit.files].filter((file) => !isInstalled(file) && !isDeclarationFile(file));
    for (const node of own.flatMap((file) => [...(reader.unit.program.getSourceFile(file)?.imports ?? [])])) {
      if (!ast.isStringLiteral(node)) continue;
      const key = packageOfSpecifier(node.text);
      byPackage.set(key, (byPackage.get(key) ?? new Map<string, Node>()).set(node.text, node));
    }
    packageImports.set(reader, byPackage);
  }
  return packageImports.get(reader)!.get(name) ?? new Map();
}

/** Looks for a class among the exports of the modules that the project imports from its package. */
export function packageExportOf(reader: Reader, node: ClassNode): PackageExport | undefined {
  const { checker, names } = reader;
  const name = packageNameOf(fileOf(node));
  for (const [specifier, literal] of name ? importsOfPackage(reader, name) : []) {
    const module = checker.getSymbolAtLocation(literal);
    if (!module) continue;
    const whole = names.target(module.getExports().get('export=' as never));
    if (declarationsOf(whole).includes(node)) return { specifier, exportName: 'default', importer: fileOf(literal) };
    const likely = checker.getMemberInModuleExports(module, nameOf(node) ?? 'default');
    const exports = likely ? [likely] : checker.getExportsOfModule(module);
    const path = node.getSourceFile().path;
    const found = exports.find((symbol) => {
      const target = names.target(symbol);
      return target?.declarations[0]?.path === path && declarationsOf(target).includes(node);
    });
    if (found) return { specifier, exportName: found.name, importer: fileOf(literal) };
  }
  return undefined;
}

/** The classes of the project's other files that this one exports. */
export function reExportedClasses(reader: Reader, file: SourceFile): ClassNode[] {
  if (![...file.statements].some((node) => ast.isExportDeclaration(node) || ast.isExportAssignment(node))) return [];
  const module = reader.checker.getSymbolOfSourceFile(file.fileName);
  return (module ? reader.checker.getExportsOfModule(module) : [])
    .map((symbol) => reader.names.target(symbol))
    .filter((symbol) => symbol && symbol.flags & SymbolFlags.Class && !isInstalled(symbol.declarations[0]!.path))
    .flatMap(declarationsOf)
    .filter(isClassNode);
}
