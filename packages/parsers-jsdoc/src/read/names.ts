import { dirname } from 'node:path';
import {
  ast,
  type Checker,
  type CheckerSymbol,
  type Node,
  type SourceFile,
  SymbolFlags,
  SyntaxKind,
} from '../compiler/typescript.js';

/** Where a local name comes from. `name` is `*` for a namespace. */
export interface Import {
  specifier: string;
  name: string;
}

const importTables = new WeakMap<SourceFile, Map<string, Import>>();

function* importsIn(file: SourceFile): Generator<[string, Import]> {
  for (const statement of file.statements) {
    if (!ast.isImportDeclaration(statement) || !ast.isStringLiteral(statement.moduleSpecifier)) continue;
    const specifier = statement.moduleSpecifier.text;
    const { name, namedBindings } = statement.importClause ?? {};
    if (name) yield [name.text, { specifier, name: 'default' }];
    if (!namedBindings) continue;
    if (ast.isNamespaceImport(namedBindings)) yield [namedBindings.name.text, { specifier, name: '*' }];
    else
      for (const each of namedBindings.elements)
        yield [each.name.text, { specifier, name: (each.propertyName ?? each.name).text }];
  }
}

/** `['a', 'b']` for `a.b`. None for any other kind of expression. */
export function pathOf(node: Node): string[] | undefined {
  if (ast.isIdentifier(node)) return [node.text];
  const [left, right] = ast.isPropertyAccessExpression(node)
    ? [node.expression, node.name]
    : ast.isQualifiedName(node)
      ? [node.left, node.right]
      : [];
  const start = left && pathOf(left);
  return start && [...start, right!.text];
}

export function importOf(node: Node, local: string): Import | undefined {
  const file = node.getSourceFile();
  if (!importTables.has(file)) importTables.set(file, new Map(importsIn(file)));
  return importTables.get(file)!.get(local);
}

/** Inside a body, a name may mean something other than what it does at the top of the file. */
function mayBeShadowed(node: Node, name: string): boolean {
  for (let at = node.parent; at.kind !== SyntaxKind.SourceFile; at = at.parent) {
    if (at.kind === SyntaxKind.Block || at.kind === SyntaxKind.ModuleBlock) return true;
    const { parameters = [], typeParameters = [] } = at as { parameters?: Node[]; typeParameters?: Node[] };
    const locals = [...parameters, ...typeParameters] as ast.ParameterDeclaration[];
    if (
      locals.some((local) =>
        !ast.isIdentifier(local.name) ? local.name.getText().includes(name) : local.name.text === name,
      )
    )
      return true;
  }
  return false;
}

/** Finds what names refer to. An import is asked about once, however many files have it. */
export class Names {
  readonly #checker: Checker;
  readonly #known = new Map<string | Node, CheckerSymbol | undefined>();

  constructor(checker: Checker) {
    this.#checker = checker;
  }

  /** What an identifier or a dotted name stands for, through imports and re-exports. None if it does not resolve. */
  resolve(node: Node): CheckerSymbol | undefined {
    const key = this.#keyOf(node);
    if (!this.#known.has(key)) this.#known.set(key, this.target(this.#checker.getSymbolAtLocation(node)));
    return this.#known.get(key);
  }

  target(symbol: CheckerSymbol | undefined): CheckerSymbol | undefined {
    const target = symbol && symbol.flags & SymbolFlags.Alias ? this.#checker.getAliasedSymbol(symbol) : symbol;
    return target?.declarations.length ? target : undefined;
  }

  #keyOf(node: Node): string | Node {
    const [first, ...rest] = pathOf(node) ?? [];
    if (first === undefined || mayBeShadowed(node, first)) return node;
    const { fileName } = node.getSourceFile();
    const imported = importOf(node, first);
    // One name may be both a type and a value.
    const meaning = node.parent.kind === SyntaxKind.TypeReference;
    const origin = imported ? [dirname(fileName), imported.specifier, imported.name] : [fileName, first];
    return [meaning, ...origin, ...rest].join('\0');
  }
}
