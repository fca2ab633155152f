import type { SourceObject, SourceType } from '@class2mcp/core/internal';
import {
  type CheckerSymbol,
  each,
  SymbolFlags,
  type Task,
  together,
  type Type,
  TypeFlags,
} from '../compiler/typescript.js';
import { isInstalled } from '../project/packages.js';
import { type Declaration, declarationsOf, isClassNode, nameOf, withLazy } from '../read/nodes.js';
import { anchored, patternOf } from './primitives.js';
import { readProperties } from './properties.js';
import { ANY, NEVER, type Trail, type Walk } from './walk.js';

interface ObjectType {
  type: Type;
  symbol: CheckerSymbol | undefined;
  alias: CheckerSymbol | undefined;
  properties: Map<string, CheckerSymbol>;
}

/** `Pick<User, K>` and `Record<K, V>` in a generic method have no properties yet, but may have any that `K` allows. */
function* readOpenKeys(
  walk: Walk,
  object: SourceObject,
  { type, alias }: ObjectType,
  trail: Trail | undefined,
): Task<void> {
  if (!type.isMappedType()) return;
  const constraint = yield* type.getConstraintType.gen();
  if (!(constraint.flags & (TypeFlags.InstantiableNonPrimitive | TypeFlags.Index))) return;
  const keys = yield* walk.membersOf(constraint);
  const [picked] = alias?.name === 'Pick' ? yield* type.getAliasTypeArguments.gen() : [];
  if (picked && keys.every((key) => key.isLiteralType())) {
    const names = new Set(keys.map((key) => String(key.value)));
    const symbols = (yield* picked.getApparentProperties.gen()).filter(({ name }) => names.has(name));
    const properties = yield* readProperties(walk, object, symbols, trail);
    object.properties.push(...properties.map((property) => ({ ...property, optional: true })));
    return;
  }
  object.rest = yield* walk.read(yield* type.getTemplateType.gen(), { trail });
  const patterns = (yield* each(keys, patternOf)).map(anchored);
  if (patterns.every(Boolean) && !(yield* type.getNameType.gen())) object.restKeys = patterns.join('|');
}

function* readIndexSignatures(
  walk: Walk,
  object: SourceObject,
  source: ObjectType,
  trail: Trail | undefined,
): Task<void> {
  const { type, properties } = source;
  const infos = (yield* type.getIndexInfos.gen()).filter(({ keyType }) => !(keyType.flags & TypeFlags.ESSymbolLike));
  if (infos.length === 0) {
    if (properties.size === 0 && type.isMappedType()) return yield* readOpenKeys(walk, object, source, trail);
    // `{}` admits any object. An empty class admits no key.
    if (properties.size === 0 && !object.class) object.rest = ANY;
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

function isScalar(type: SourceType | undefined): boolean {
  return type?.kind === 'union' ? type.members.some(isScalar) : type?.kind === 'string' || type?.kind === 'number';
}

function* staticNamesOf(walk: Walk, symbol: CheckerSymbol): Task<string[]> {
  const members = yield* (yield* walk.reader.checker.getTypeOfSymbol.gen(symbol)).getProperties.gen();
  return members.map(({ name }) => name).filter((name) => name !== 'prototype');
}

/** An object with its name and class, for its properties to be added to. */
export function emptyObject(
  walk: Walk,
  symbol: CheckerSymbol | undefined,
  alias: CheckerSymbol | undefined,
): SourceObject {
  const object: SourceObject = { kind: 'object', properties: [] };
  const classNode = symbol && symbol.flags & SymbolFlags.Class ? declarationsOf(symbol).find(isClassNode) : undefined;
  if (classNode) {
    object.class = walk.reader.classOf(classNode);
    object.staticNames = () => walk.complete(staticNamesOf(walk, symbol!));
  }
  const name = object.class?.name ?? (alias ?? symbol)?.name;
  if (name && !name.startsWith('__')) object.name = name;
  return object;
}

/** A subclass of a list is read as that list, unless it has a static `schema`, which it may stand for. */
export function* withClass(walk: Walk, base: SourceType, symbol: CheckerSymbol | undefined): Task<SourceType> {
  const isClass = symbol && symbol.flags & SymbolFlags.Class;
  if (!isClass || !(yield* staticNamesOf(walk, symbol)).includes('schema')) return base;
  return Object.assign(emptyObject(walk, symbol, undefined), { base, json: base });
}

export function readObject(walk: Walk, source: ObjectType, trail: Trail | undefined): SourceObject {
  const { symbol, alias, properties } = source;
  const object = emptyObject(walk, symbol, alias);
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
    if (!isLibrary) object.properties.push(...read);
    else if (isScalar(object.json)) object.opaque = true;
  }
  walk.later(fill());
  return object;
}
