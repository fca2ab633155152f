import type { SourceObject, SourceProperty, SourceType } from '@class2mcp/core/internal';
import { type CheckerSymbol, each, SymbolFlags, SyntaxKind, type Task, TypeFlags } from '../compiler/typescript.js';
import { defaultOf } from '../read/constants.js';
import { decoratorsOf } from '../read/decorators.js';
import { memberDoc } from '../read/docs.js';
import {
  classOfMember,
  type Declaration,
  declarationsOf,
  hasModifier,
  isClassNode,
  locationOf,
  visibilityOf,
} from '../read/nodes.js';
import { withAliasDoc } from './alias-docs.js';
import { ANY, NEVER, type Trail, UNDEFINED, type Walk } from './walk.js';

export interface Member {
  name: string;
  /** It has a `?`. */
  optional: boolean;
  declarations: Declaration[];
}

/** Not a class's method, and not private or protected. */
export function isData(node: Declaration): boolean {
  if (node.kind === SyntaxKind.MethodDeclaration && isClassNode(node.parent)) return false;
  return node.kind === SyntaxKind.SetAccessor || visibilityOf(node) === 'public';
}

/** A subclass may give an abstract one as a plain property. */
function isPrototypeAccessor(node: Declaration): boolean {
  const isAccessor = node.kind === SyntaxKind.GetAccessor || node.kind === SyntaxKind.SetAccessor;
  return isAccessor && !hasModifier(node, SyntaxKind.AbstractKeyword);
}

/** None for `name?: never`, which only says that the property is absent. */
export function propertyOf(
  walk: Walk,
  object: SourceObject,
  { name, optional, declarations }: Member,
  type: SourceType,
): SourceProperty | undefined {
  if (optional && (type === UNDEFINED || type === NEVER)) return undefined;
  const { reader } = walk;
  const [main] = declarations;
  const holder = main && classOfMember(main);
  // An initialiser only runs where the object is made by its class.
  const initializer = holder && object.class ? main.initializer : undefined;
  const property: SourceProperty = {
    name,
    type,
    optional: optional || Boolean(initializer),
    doc: withAliasDoc(reader, memberDoc(reader, declarations, name), main?.type, type),
    decorators: holder ? declarations.flatMap((node) => decoratorsOf(reader, node)) : [],
    location: main && locationOf(main),
  };
  const constant = defaultOf(reader, initializer);
  if (constant !== undefined) property.default = constant;
  if (holder && declarations.every(({ kind }) => kind === SyntaxKind.GetAccessor)) property.getter = true;
  if (holder && declarations.every(isPrototypeAccessor)) property.accessor = true;
  if (holder && !object.class) property.declaredIn = reader.classOf(holder);
  return property;
}

export function* readProperties(
  walk: Walk,
  object: SourceObject,
  all: CheckerSymbol[],
  trail: Trail | undefined,
): Task<SourceProperty[]> {
  const symbols = all.filter(
    (symbol) => !/^(__[@#]|#)/.test(symbol.escapedName as string) && declarationsOf(symbol).every(isData),
  );
  if (symbols.length === 0) return [];
  const types = yield* walk.reader.checker.getTypeOfSymbol.gen(symbols);
  const properties = yield* each(symbols, function* (symbol, index) {
    const [type, declarations] = [types[index]!, declarationsOf(symbol)];
    const [main] = declarations;
    const optional = Boolean(symbol.flags & SymbolFlags.Optional);
    const isUntyped = walk.reader.loose && !main?.type && type.flags & TypeFlags.Nullable && !optional;
    const read = isUntyped
      ? ANY
      : yield* walk.readAll([type], { written: main?.type ?? main?.initializer, trail }, optional);
    return propertyOf(walk, object, { name: symbol.name, optional, declarations }, read);
  });
  return properties.filter((property) => property !== undefined);
}
