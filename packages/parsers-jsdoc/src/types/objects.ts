import type { SourceObject, SourceProperty } from '@class2mcp/core/internal';
import {
  type CheckerSymbol,
  each,
  SymbolFlags,
  SyntaxKind,
  type Task,
  together,
  type Type,
  TypeFlags,
} from '../compiler/typescript.js';
import { isInstalled } from '../project/packages.js';
import { defaultOf } from '../read/constants.js';
import { decoratorsOf } from '../read/decorators.js';
import { memberDoc } from '../read/docs.js';
import {
  classOfMember,
  type Declaration,
  declarationsOf,
  isClassNode,
  locationOf,
  nameOf,
  visibilityOf,
  withLazy,
} from '../read/nodes.js';
import { anchored, patternOf } from './primitives.js';
import { ANY, NEVER, type Trail, UNDEFINED, type Walk } from './walk.js';

interface ObjectType {
  type: Type;
  symbol: CheckerSymbol | undefined;
  alias: CheckerSymbol | undefined;
  properties: Map<string, CheckerSymbol>;
}

interface Member {
  symbol: CheckerSymbol;
  declarations: Declaration[];
}

function isData({ symbol, declarations }: Member): boolean {
  if (/^(__[@#]|#)/.test(symbol.escapedName as string)) return false;
  const isMethod = (node: Declaration): boolean =>
    node.kind === SyntaxKind.MethodDeclaration && isClassNode(node.parent);
  return !declarations.some(
    (node) => isMethod(node) || (node.kind !== SyntaxKind.SetAccessor && visibilityOf(node) !== 'public'),
  );
}

function* readProperty(
  walk: Walk,
  object: SourceObject,
  { symbol, declarations }: Member,
  type: Type,
  trail: Trail | undefined,
): Task<SourceProperty[]> {
  const { reader } = walk;
  const [main] = declarations;
  const holder = main && classOfMember(main);
  // An initialiser only runs where the object is made by its class.
  const initializer = holder && object.class ? main.initializer : undefined;
  const isMarkedOptional = Boolean(symbol.flags & SymbolFlags.Optional);
  const isUntyped = reader.loose && !main?.type && type.flags & TypeFlags.Nullable && !isMarkedOptional;
  const read = isUntyped
    ? ANY
    : yield* walk.readAll([type], { written: main?.type ?? main?.initializer, trail }, isMarkedOptional);
  if (isMarkedOptional && (read === UNDEFINED || read === NEVER)) return [];
  const property: SourceProperty = withLazy(
    { name: symbol.name, type: read, optional: isMarkedOptional || Boolean(initializer) },
    {
      doc: () => memberDoc(reader, declarations, symbol.name),
      decorators: () => declarations.flatMap((node) => decoratorsOf(reader, node)),
      location: () => main && locationOf(main),
    },
  );
  const constant = defaultOf(reader, initializer);
  if (constant !== undefined) property.default = constant;
  if (holder && declarations.every(({ kind }) => kind === SyntaxKind.GetAccessor)) property.getter = true;
  if (holder && !object.class) property.declaredIn = reader.classOf(holder);
  return [property];
}

function* readProperties(
  walk: Walk,
  object: SourceObject,
  symbols: CheckerSymbol[],
  trail: Trail | undefined,
): Task<SourceProperty[]> {
  const members = symbols.map((symbol) => ({ symbol, declarations: declarationsOf(symbol) })).filter(isData);
  if (members.length === 0) return [];
  const types = yield* walk.reader.checker.getTypeOfSymbol.gen(members.map(({ symbol }) => symbol));
  return (yield* each(members, (member, index) => readProperty(walk, object, member, types[index]!, trail))).flat();
}

function* readIndexSignatures(
  walk: Walk,
  object: SourceObject,
  { type, properties }: ObjectType,
  trail: Trail | undefined,
): Task<void> {
  const infos = (yield* type.getIndexInfos.gen()).filter(({ keyType }) => !(keyType.flags & TypeFlags.ESSymbolLike));
  if (infos.length === 0) {
    // `{}` admits any object. An empty class, or a type with all its keys omitted, admits no key.
    if (properties.size === 0 && !object.class && !type.isMappedType()) object.rest = ANY;
    return;
  }
  const rest = yield* walk.readAll(
    infos.map(({ valueType }) => valueType),
    { written: infos[0]!.declaration?.resolve()?.type, trail },
  );
  if (rest === NEVER) return;
  object.rest = rest;
  const patterns = (yield* each(infos, ({ keyType }) => patternOf(keyType))).map(anchored);
  if (patterns.every(Boolean)) object.restKeys = patterns.join('|');
}

function* readJson(
  walk: Walk,
  object: SourceObject,
  toJson: CheckerSymbol | undefined,
  trail: Trail | undefined,
): Task<void> {
  if (!toJson || toJson.flags & SymbolFlags.Optional) return;
  const signatures = yield* (yield* walk.reader.checker.getTypeOfSymbol.gen(toJson)).getCallSignatures.gen();
  const arity = (signature: (typeof signatures)[number]): number =>
    [...((signature.declaration?.resolve() as Declaration | undefined)?.parameters ?? [])].filter(
      (each) => !each.questionToken && !each.initializer && nameOf(each) !== 'this',
    ).length;
  const signature = signatures.find((each) => arity(each) === 0) ?? signatures[0];
  if (signature) object.json = yield* walk.read(yield* signature.getReturnType.gen(), { trail });
}

export function readObject(walk: Walk, source: ObjectType, trail: Trail | undefined): SourceObject {
  const { symbol, alias, properties } = source;
  const object: SourceObject = { kind: 'object', properties: [] };
  const classNode = symbol && symbol.flags & SymbolFlags.Class ? declarationsOf(symbol).find(isClassNode) : undefined;
  if (classNode) object.class = walk.reader.classOf(classNode);
  const name = object.class?.name ?? (alias ?? symbol)?.name;
  if (name && !name.startsWith('__')) object.name = name;
  const symbols = [...properties.values()].filter((member) => member.name !== 'toJSON');
  const isLibrary =
    symbol && symbol.flags & (SymbolFlags.Class | SymbolFlags.Interface) && isInstalled(symbol.declarations[0]!.path);
  // A library's class may lead to thousands of others, which nobody looks at if it has `toJSON` or is left out.
  if (isLibrary) withLazy(object, { properties: () => walk.complete(readProperties(walk, object, symbols, trail)) });
  function* fill(): Task<void> {
    const [read] = yield* together(
      readProperties(walk, object, isLibrary ? [] : symbols, trail),
      readIndexSignatures(walk, object, source, trail),
      readJson(walk, object, properties.get('toJSON'), trail),
    );
    if (!isLibrary) object.properties = read;
  }
  walk.later(fill());
  return object;
}
