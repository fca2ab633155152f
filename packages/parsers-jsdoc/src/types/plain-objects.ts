import type { SourceObject } from '@class2mcp/core/internal';
import {
  ast,
  type CheckerSymbol,
  each,
  type Node,
  ObjectFlags,
  SyntaxKind,
  type Task,
  type Type,
} from '../compiler/typescript.js';
import { isInstalled } from '../project/packages.js';
import { type Declaration, hasModifier, nameOf } from '../read/nodes.js';
import { keywordType } from './primitives.js';
import { isData, type Member, propertyOf } from './properties.js';
import type { Trail, Walk } from './walk.js';

type Holder = Declaration & { members?: readonly Declaration[]; typeParameters?: readonly Node[] };

/**
 * The members of an interface, class or type literal that spells all of them out, with their types. Most DTOs do, and
 * reading them from the syntax takes a third of the questions that the checker's symbols do.
 */
export function plainMembers(type: Type, symbol: CheckerSymbol | undefined): Member[] | undefined {
  if (!type.isObjectType() || type.objectFlags & (ObjectFlags.Instantiated | ObjectFlags.Mapped)) return undefined;
  const [handle, other] = symbol?.declarations ?? [];
  if (!handle || other || isInstalled(handle.path)) return undefined;
  if (handle.kind !== SyntaxKind.TypeLiteral && !type.isClassOrInterface()) return undefined;
  const holder: Holder | undefined = handle.resolve();
  if (!holder?.members?.length || holder.typeParameters || holder.heritageClauses) return undefined;
  const members: Member[] = [];
  for (const node of holder.members) {
    const isProperty = ast.isPropertySignatureDeclaration(node) || ast.isPropertyDeclaration(node);
    const name = isProperty && node.type ? nameOf(node) : undefined;
    if (!isProperty || name === undefined || name === 'toJSON') return undefined;
    const optional = node.postfixToken?.kind === SyntaxKind.QuestionToken;
    if (isData(node) && !hasModifier(node, SyntaxKind.StaticKeyword))
      members.push({ name, optional, declarations: [node] });
  }
  return members;
}

export function* fillPlainObject(
  walk: Walk,
  object: SourceObject,
  members: Member[],
  trail: Trail | undefined,
): Task<void> {
  const written = members.map(({ declarations }) => declarations[0]!.type!);
  const types = written.map(keywordType);
  const open = [...types.keys()].filter((index) => !types[index]);
  const checked =
    open.length > 0 ? yield* walk.reader.checker.getTypeAtLocation.gen(open.map((index) => written[index]!)) : [];
  yield* each(open, function* (index, at) {
    types[index] = yield* walk.readAll([checked[at]!], { written: written[index], trail }, members[index]!.optional);
  });
  object.properties = members.flatMap((member, index) => propertyOf(walk, object, member, types[index]!) ?? []);
}
