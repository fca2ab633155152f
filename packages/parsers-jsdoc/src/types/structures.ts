import type { SourceType } from '@class2mcp/core/internal';
import {
  type CheckerSymbol,
  each,
  SyntaxKind,
  type Task,
  together,
  type Type,
  TypeFlags,
} from '../compiler/typescript.js';
import { isInstalled } from '../project/packages.js';
import { declarationsOf } from '../read/nodes.js';
import { isArraySymbol, listOf, readCollection, readLikeMapOrSet } from './collections.js';
import { trailInto } from './expansion.js';
import { emptyObject, readObject, withClass } from './objects.js';
import { fillPlainObject, plainMembers } from './plain-objects.js';
import { NEVER, type Site, unresolved, unsupported, type Walk } from './walk.js';
import { isPlatform, wellKnownByMembers, wellKnownByName } from './well-known.js';

/** `Omit<Gone, 'id'>` and `extends Gone` give objects that look sound, but lack what `Gone` would have added. */
function* unresolvedPart(walk: Walk, type: Type, symbol: CheckerSymbol | undefined): Task<SourceType | undefined> {
  if (type.isMappedType()) {
    const [first] = yield* type.getAliasTypeArguments.gen();
    if (first?.isErrorType()) return unresolved((yield* first.getAliasSymbol.gen())?.name);
  }
  if (!symbol || symbol.name.startsWith('__') || symbol.declarations.some(({ path }) => isInstalled(path)))
    return undefined;
  for (const declaration of declarationsOf(symbol)) {
    const extended = declaration.heritageClauses?.[0];
    if (!extended || extended.token !== SyntaxKind.ExtendsKeyword) continue;
    const index = walk.reader.heritage(declaration).findIndex((base) => base.isErrorType());
    const written = extended.types[index];
    if (written) return unresolved(`${written.getText()} (the base of ${symbol.name})`);
  }
  return undefined;
}

/** A `Date` or a list with a brand on it. */
function* brandedPart(type: Type): Task<Type | undefined> {
  if (!type.isIntersectionType()) return undefined;
  const parts = yield* type.getTypes.gen();
  const symbols = yield* each(parts, (part) => part.getSymbol.gen());
  const isBuiltIn = (symbol: CheckerSymbol | undefined): boolean =>
    Boolean(wellKnownByName(symbol)) || (isPlatform(symbol) && /^(Readonly)?(Array|Set|Map)$/.test(symbol!.name));
  return parts.find((part) => part.isTupleType()) ?? parts.find((_, index) => isBuiltIn(symbols[index]));
}

/** `Readonly<Date>` and `class Day extends Date` have lost the name, but not the members. */
function* inheritedBuiltIn(
  walk: Walk,
  type: Type,
  properties: Map<string, CheckerSymbol>,
  site: Site,
): Task<SourceType | undefined> {
  const has = (name: string): boolean => isPlatform(properties.get(name));
  if (has('getTime') && has('toISOString')) return { kind: 'date' };
  if (has('throwIfAborted')) return { kind: 'signal' };
  if (has('searchParams') && has('href')) return { kind: 'url' };
  if (has('readUInt8')) return { kind: 'bytes', as: 'Buffer' };
  if (has('entries') && has('has') && has('size')) return yield* readLikeMapOrSet(walk, properties, site);
  const item = has('flatMap') && has('concat') ? yield* type.getNumberIndexType.gen() : undefined;
  return item && listOf(walk, 'array', item, site);
}

function* readMember(walk: Walk, member: CheckerSymbol | undefined, site: Site): Task<SourceType | undefined> {
  return member && (yield* walk.read(yield* walk.reader.checker.getTypeOfSymbol.gen(member), site));
}

/** Reads an object type or an intersection of them. */
export function* readStructure(walk: Walk, type: Type, site: Site): Task<SourceType> {
  const symbol = yield* type.getSymbol.gen();
  const alias = yield* type.getAliasSymbol.gen();
  const known = wellKnownByName(symbol);
  if (known) return known;
  const plain = plainMembers(type, symbol);
  if (plain) {
    const object = emptyObject(walk, symbol, alias);
    walk.later(fillPlainObject(walk, object, plain, site.trail));
    return object;
  }
  const trail = yield* trailInto(walk, type, alias ?? (isArraySymbol(symbol) ? undefined : symbol), site.trail);
  if (trail === false) return unsupported(`the type ${(alias ?? symbol)!.name}, which expands without end`);
  const inside = { written: site.written, trail };
  const collection = yield* readCollection(walk, type, symbol, inside);
  if (collection) return collection;
  const branded = yield* brandedPart(type);
  if (branded) return yield* walk.read(branded, inside);
  if (type.isIntersectionType() && (yield* type.getReducedType.gen()).flags & TypeFlags.Never) return NEVER;
  const [members, calls, constructs, missing] = yield* together(
    type.getProperties.gen(),
    type.getCallSignatures.gen(),
    type.getConstructSignatures.gen(),
    unresolvedPart(walk, type, symbol),
  );
  if (missing) return missing;
  if (calls.length > 0 || constructs.length > 0) return unsupported(calls.length > 0 ? 'a function' : 'a class');
  const properties = new Map(members.map((member) => [member.name, member]));
  const base = yield* inheritedBuiltIn(walk, type, properties, inside);
  if (base) return yield* withClass(walk, base, symbol);
  const found = wellKnownByMembers(symbol, properties) ?? readObject(walk, { type, symbol, alias, properties }, trail);
  if (found.kind !== 'unsupported') return found;
  return { ...found, memberType: (name) => walk.complete(readMember(walk, properties.get(name), { trail })) };
}
