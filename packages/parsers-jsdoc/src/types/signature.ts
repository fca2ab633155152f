import type { Doc } from '@class2mcp/core';
import type { SourceParameter, SourceSignature, SourceType } from '@class2mcp/core/internal';
import {
  ast,
  type CheckerSymbol,
  each,
  type Signature,
  type Task,
  together,
  type Type,
  TypeFlags,
} from '../compiler/typescript.js';
import { type Declaration, functionOf, parametersOf } from '../read/nodes.js';
import { describeParameters } from './parameters.js';
import { ANY, NEVER, UNDEFINED, type Walk } from './walk.js';
import { isObservable } from './well-known.js';

interface Method {
  /** The implementation, and then its overloads. */
  declarations: Declaration[];
  /** An inherited method as the served class has it, with type arguments filled in. */
  inherited: CheckerSymbol | undefined;
  doc: Doc | undefined;
}

/** One way to call a method. */
interface Overload {
  node: Declaration | undefined;
  nodes: ast.ParameterDeclaration[];
  parameters: readonly Type[];
  result: Type;
}

function* overloadOf(walk: Walk, signature: Signature): Task<Overload> {
  const [symbols, result] = yield* together(signature.getParameters.gen(), signature.getReturnType.gen());
  const parameters = symbols.length > 0 ? yield* walk.reader.checker.getTypeOfSymbol.gen(symbols) : [];
  const node = signature.declaration?.resolve();
  return { node, nodes: parametersOf(node), parameters, result };
}

function* overloadsOf(walk: Walk, { declarations, inherited }: Method): Task<Overload[]> {
  const { checker } = walk.reader;
  const main = declarations[0]!;
  if (!inherited && declarations.length === 1 && ast.isMethodDeclaration(main)) {
    const nodes = parametersOf(main);
    if (!main.type || nodes.some((node) => !node.type))
      return [yield* overloadOf(walk, yield* checker.getSignatureFromDeclaration.gen(main))];
    // With every type written out, one question does for the four that a signature takes.
    const [result, ...parameters] = yield* checker.getTypeAtLocation.gen([
      main.type,
      ...nodes.map((node) => node.type!),
    ]);
    return [{ node: main, nodes, parameters, result: result! }];
  }
  const type = inherited
    ? yield* checker.getTypeOfSymbol.gen(inherited)
    : yield* checker.getTypeAtLocation.gen(main.name!);
  const signatures = yield* each(yield* walk.membersOf(type), (member) => member.getCallSignatures.gen());
  return yield* each(signatures.flat(), (signature) => overloadOf(walk, signature));
}

/** `...args: Parameters<F>` is the parameters of `F`, under their own names. */
function* withRestSpelledOut(walk: Walk, overload: Overload): Task<Overload> {
  const { nodes, parameters } = overload;
  const rest = nodes.at(-1)?.dotDotDotToken && parameters.at(-1);
  if (!rest || !rest.isTupleType()) return overload;
  const { elementFlags, fixedLength, labeledElementDeclarations = [] } = yield* rest.getTarget.gen();
  // A tuple's named member has the parts of a parameter that matter here.
  const labels = labeledElementDeclarations.flatMap((label) => label?.resolve() ?? []) as ast.ParameterDeclaration[];
  if (labels.length !== fixedLength || elementFlags.length !== fixedLength) return overload;
  const types = (yield* walk.reader.checker.getTypeArguments.gen(rest)).slice(0, fixedLength);
  return { ...overload, nodes: [...nodes.slice(0, -1), ...labels], parameters: [...parameters.slice(0, -1), ...types] };
}

/** What a call gives in the end: a promise's value, or an Observable's item. */
function* settled(walk: Walk, type: Type): Task<Type[]> {
  const { checker } = walk.reader;
  if (!(type.flags & (TypeFlags.StructuredType | TypeFlags.InstantiableNonPrimitive))) return [type];
  const awaited = (yield* checker.getAwaitedType.gen(type)) ?? type;
  const members = yield* walk.membersOf(awaited);
  const items = yield* each(members, function* (member): Task<Type | undefined> {
    if (
      !member.isTypeReference() ||
      member.isClassOrInterface() ||
      !/Observable|Subject|EventEmitter/.test((yield* member.getSymbol.gen())?.name ?? '')
    )
      return undefined;
    const properties = new Map((yield* member.getProperties.gen()).map((symbol) => [symbol.name, symbol]));
    return isObservable(properties) ? (yield* checker.getTypeArguments.gen(member))[0] : undefined;
  });
  return items.some(Boolean) ? members.map((member, index) => items[index] ?? member) : [awaited];
}

function* readResult(walk: Walk, overloads: Overload[]): Task<SourceType> {
  const written = overloads[0]?.node?.type;
  const types = (yield* each(overloads, ({ result }) => settled(walk, result))).flat();
  // What an untyped library returns is unknown, which is no fault of the method's.
  if (!written && types.some((type) => type.isErrorType())) return ANY;
  const result = yield* walk.readAll(types, { written });
  return result === NEVER ? UNDEFINED : result;
}

/** The parameters as they are written: the implementation's, unless it only gathers what its overloads name. */
function writtenParameters(main: Declaration, overloads: Overload[]): ast.ParameterDeclaration[] {
  const longest = overloads.map(({ nodes }) => nodes).reduce((a, b) => (b.length > a.length ? b : a), []);
  const own = parametersOf(functionOf(main));
  const fits =
    own.length >= longest.length &&
    longest.every((node, index) => !node.dotDotDotToken === !own[index]!.dotDotDotToken);
  return fits ? own.slice(0, longest.length) : longest;
}

/** An overloaded method takes, in each position, what any of its overloads does. */
export function* readSignature(walk: Walk, method: Method): Task<SourceSignature> {
  const overloads = yield* each(yield* overloadsOf(walk, method), (overload) => withRestSpelledOut(walk, overload));
  const nodes = writtenParameters(method.declarations[0]!, overloads);
  const isOptional = (node: ast.ParameterDeclaration | undefined): boolean =>
    !node || Boolean(node.questionToken ?? node.initializer);
  const [values, result] = yield* together(
    each(nodes, function* (node, index): Task<Pick<SourceParameter, 'type' | 'optional'>> {
      const optional = overloads.some((overload) => isOptional(overload.nodes[index])) || Boolean(node.initializer);
      const types = overloads.flatMap(({ parameters }) => parameters[index] ?? []);
      const isUntyped = walk.reader.loose && !node.type && types.every(({ flags }) => flags & TypeFlags.Nullable);
      const written = overloads.length === 1 ? overloads[0]!.nodes[index]?.type : node.type;
      return { optional, type: isUntyped ? ANY : yield* walk.readAll(types, { written }, optional) };
    }),
    readResult(walk, overloads),
  );
  return { parameters: describeParameters(walk.reader, nodes, values, method.doc), result };
}
