import type { SourceClass, SourceMethod, SourceSignature } from '@class2mcp/core/internal';
import { ast, each, SyntaxKind, type Task } from '../compiler/typescript.js';
import { isInstalled } from '../project/packages.js';
import { readSignature } from '../types/signature.js';
import { TypeWalker } from '../types/walker.js';
import { isPlatform } from '../types/well-known.js';
import { decoratorsOf } from './decorators.js';
import { memberDoc, ownDoc } from './docs.js';
import {
  type ClassNode,
  classOfMember,
  type Declaration,
  declarationsOf,
  functionOf,
  hasModifier,
  locationOf,
  modifiersOf,
  nameOf,
  parametersOf,
  visibilityOf,
  withLazy,
} from './nodes.js';
import type { Reader } from './reader.js';

interface Member {
  name: string;
  /** The implementation, and then its overloads. */
  declarations: Declaration[];
}

interface Pending {
  reader: Reader;
  read(walker: TypeWalker): Task<SourceSignature>;
}

const pending = new WeakMap<SourceMethod, Pending>();
const signatures = new WeakMap<SourceMethod, SourceSignature>();

const KINDS = new Map<SyntaxKind, SourceMethod['kind']>([
  [SyntaxKind.MethodDeclaration, 'method'],
  [SyntaxKind.MethodSignature, 'method'],
  [SyntaxKind.PropertyDeclaration, 'property'],
  [SyntaxKind.PropertySignature, 'property'],
  [SyntaxKind.GetAccessor, 'accessor'],
  [SyntaxKind.SetAccessor, 'accessor'],
]);

/** Reads the signatures that are still unread, with shared round trips. */
export function readSignatures(methods: SourceMethod[]): void {
  const unread = [...new Set(methods)].filter((method) => pending.has(method) && !signatures.has(method));
  for (const reader of new Set(unread.map((method) => pending.get(method)!.reader))) {
    const group = unread.filter((method) => pending.get(method)!.reader === reader);
    const walker = TypeWalker.of(reader);
    const read = walker.complete(each(group, (method) => pending.get(method)!.read(walker)));
    group.forEach((method, index) => signatures.set(method, read[index]!));
  }
}

function implementationFirst(declarations: Declaration[]): Declaration[] {
  return declarations.toSorted((a, b) => Number(Boolean(b.body)) - Number(Boolean(a.body)));
}

function ownMembers(node: ClassNode): Member[] {
  const members = new Map<string, Member>();
  for (const member of node.members) {
    const name = KINDS.has(member.kind) ? nameOf(member) : undefined;
    if (name === undefined) continue;
    const key = `${hasModifier(member, SyntaxKind.StaticKeyword)} ${name}`;
    members.set(key, { name, declarations: implementationFirst([...(members.get(key)?.declarations ?? []), member]) });
  }
  return [...members.values()];
}

/** Asked of the checker, which sees through mixins and other packages' declarations. */
function inheritedMembers(reader: Reader, node: ClassNode, own: Member[]): Member[] {
  if (node.heritageClauses?.[0]?.token !== SyntaxKind.ExtendsKeyword) return [];
  const instance = own.filter(({ declarations }) => !hasModifier(declarations[0]!, SyntaxKind.StaticKeyword));
  const overridden = new Set(instance.map(({ name }) => name));
  return [...(reader.inheritedMembers(node)[0] ?? [])].flatMap(([name, symbol]) => {
    // What `EventEmitter` or `Map` adds to a service is no part of its interface, and a sweep must not find it.
    if (overridden.has(name) || isPlatform(symbol) || /^(__[@#]|#)/.test(name)) return [];
    const declarations = implementationFirst(declarationsOf(symbol).filter(({ kind }) => KINDS.has(kind)));
    return declarations.length > 0 ? [{ name, declarations }] : [];
  });
}

/** A property whose syntax does not tell. Only a marked one can be served, so the others are not asked about. */
function mayHoldFunction(node: Declaration): boolean {
  const { type, initializer } = node;
  const isOpaque = type
    ? ast.isTypeReferenceNode(type) || ast.isTypeQueryNode(type) || ast.isIndexedAccessTypeNode(type)
    : initializer &&
      (ast.isCallExpression(initializer) ||
        ast.isIdentifier(initializer) ||
        ast.isPropertyAccessExpression(initializer));
  return Boolean(isOpaque && (modifiersOf(node).some(ast.isDecorator) || ownDoc(node)?.tags.length));
}

function callable(reader: Reader, members: Member[]): Member[] {
  const isPlain = ({ declarations: [main] }: Member): boolean =>
    KINDS.get(main!.kind) !== 'property' || Boolean(functionOf(main!));
  const unsure = members.filter((member) => !isPlain(member) && mayHoldFunction(member.declarations[0]!));
  const answers = reader.run(
    each(unsure, function* ({ declarations }) {
      const type = yield* reader.checker.getTypeAtLocation.gen(declarations[0]!);
      return (yield* type.getCallSignatures.gen()).length > 0;
    }),
  );
  return members.filter((member) => isPlain(member) || answers[unsure.indexOf(member)]);
}

function readMethod(
  reader: Reader,
  { name, declarations }: Member,
  node: ClassNode,
  served: SourceClass,
): SourceMethod {
  const main = declarations[0]!;
  const holder = classOfMember(main);
  const method: SourceMethod = withLazy(
    {
      name,
      kind: KINDS.get(main.kind)!,
      visibility: visibilityOf(main),
      static: hasModifier(main, SyntaxKind.StaticKeyword),
      declaredIn: holder && holder !== node ? reader.classOf(holder) : served,
      parameterNames: () => parametersOf(functionOf(main)).map(nameOf),
      signature() {
        readSignatures([method]);
        return signatures.get(method)!;
      },
    },
    {
      doc: () => memberDoc(reader, declarations, name),
      decorators: () => declarations.flatMap((declaration) => decoratorsOf(reader, declaration)),
      location: () => locationOf(main),
    },
  );
  const inherited = holder === node ? undefined : reader.inheritedMembers(node)[0]!.get(name);
  pending.set(method, {
    reader,
    read: (walker) => readSignature(walker, { declarations, inherited, doc: method.doc }),
  });
  return method;
}

export function methodsOf(reader: Reader, node: ClassNode, served: SourceClass): SourceMethod[] {
  const own = ownMembers(node);
  const members = callable(reader, [...own, ...inheritedMembers(reader, node, own)]);
  const methods = members.map((member) => readMethod(reader, member, node, served));
  const isHidden = ({ name }: SourceMethod): boolean => methods.some((method) => method.static && method.name === name);
  return [
    ...methods,
    ...(served.base?.methods() ?? []).filter(
      (method) => method.static && !isHidden(method) && !isInstalled(method.declaredIn.file),
    ),
  ];
}
