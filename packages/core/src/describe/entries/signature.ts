import type { McpArgOptions } from '../../api/decorators/options.js';
import { type Problem, ProjectError } from '../../api/errors/problem.js';
import { supplierOf } from '../../call/arguments/supply.js';
import { sayExposed } from '../plugins/chain.js';
import type { SourceParameter, SourceType } from '../source.js';
import type { ClassTable } from '../types/classes.js';
import type { ClassMethod } from '../select/exposure.js';
import type { SuppliedParameter } from '../routes/index.js';
import type { Selected } from '../select/select.js';
import type { TypeReader } from '../types/reader.js';
import { alternatives, objectsIn, type ValueReading } from '../types/reading.js';
import { misplacedSupply } from '../types/misplaced-supply.js';
import type { Schema } from '../types/requested.js';
import { readToolArgs, type ToolArgs } from './tool-args.js';
import { asSent } from '../types/sent.js';
import type { DescribeState } from '../state.js';

/** A parameter, with what the parsers say of it. */
export interface ReadParameter extends SuppliedParameter {
  /** None for one that is injected. */
  value?: ValueReading;
  injected?: 'context' | 'signal' | 'caller';
  /** `@McpArg({ name })` keeps it nested. */
  named: boolean;
}

/** A selected method whose types are waiting to be read. */
export interface ReadSignature {
  parameters: ReadParameter[];
  /** None where the return type does not matter. */
  result?: SourceType;
  args?: ToolArgs;
}

function injectedAs({ type }: SourceParameter): ReadParameter['injected'] {
  const kinds = alternatives(type).flatMap(({ kind }) => (kind === 'undefined' || kind === 'null' ? [] : kind));
  return kinds.length === 1 && (kinds[0] === 'context' || kinds[0] === 'signal') ? kinds[0] : undefined;
}

/** What `@McpArg`, `@ToolParam` or `args` say of a parameter, whichever parsers are loaded. */
function ownOptions({ record }: Selected, { source, index }: SuppliedParameter): McpArgOptions | undefined {
  const { args = {} } = record.mcpTool ?? {};
  const listed = Object.hasOwn(args, source.name) ? args[source.name] : undefined;
  const { mcpArg, toolParam } = record.parameters?.[index ?? -1] ?? {};
  return (listed ?? mcpArg ?? toolParam) === undefined
    ? undefined
    : { ...(typeof listed === 'object' && listed), ...mcpArg };
}

/** Whether the user has said of this very parameter that the model supplies it. A glob has not. */
function isClaimed(selected: Selected, args: ToolArgs, { source, index }: SuppliedParameter): boolean {
  const { mcpArg, toolParam } = selected.record.parameters?.[index ?? -1] ?? {};
  return (mcpArg ?? toolParam) !== undefined || args.names(source.name);
}

/** A decorator that we do not know may stand for the caller's identity, which a model must not choose. */
function unclaimed({ source, index = 0, value }: ReadParameter, isOwn: boolean, needsName: boolean): Problem[] {
  if (!value || value.hidden) return [];
  const { name, location, decorators } = source;
  if (!name && needsName) {
    const fix = 'Give it @McpArg({ name }), or install @class2mcp/parsers-jsdoc to read the source.';
    return [{ code: 'unnamed-parameter', message: `Parameter ${index + 1} has no name without the source.`, fix }];
  }
  if (decorators.length === 0 || isOwn || sayExposed(value.answers, true).length > 0) return [];
  const message = `Parameter "${name}" has @${decorators[0]!.name}, so the server may be meant to supply it.`;
  const fix = 'If the model supplies it, add @McpArg(). If not, take an McpContext and find the value from that.';
  return [{ code: 'unknown-decorator', location, message, fix }];
}

/** Has a type read, and follows the method's metadata to the classes in it that are not exported. */
export function wantType(
  { declared, method }: ClassMethod,
  type: SourceType,
  parameter: number | 'result' | undefined,
  reader: TypeReader,
  classes: ClassTable,
): void {
  reader.want(type, parameter === 'result' ? 'output' : 'input');
  if (parameter === undefined) return;
  const step = { method: method.name, ...(method.static && { static: true as const }), parameter };
  for (const object of objectsIn(type)) {
    if (object.class && !object.class.exportName) classes.try(object.class, classes.get(declared)!, step);
  }
}

/** Asks the parsers of a method's parameters, and tells `reader` which types it will need. */
export function readSignature(
  selected: Selected,
  reader: TypeReader,
  classes: ClassTable,
  { routeResults }: DescribeState,
): ReadSignature {
  const { owner, method, info, label, route, record, kind } = selected;
  const signature = method.signature();
  const all = signature.parameters.map((source, index): SuppliedParameter => ({ source, index }));
  const supplied = route?.parameters() ?? all;
  const args = readToolArgs(
    selected,
    [...all, ...supplied].map(({ source }) => source.name),
  );
  const isFromCaller = ({ source, index }: SuppliedParameter): boolean => !!supplierOf(record, source.name, index);
  const problems = route && all.some(isFromCaller) ? [misplacedSupply('a route')] : [];
  const parameters = supplied.map((parameter): ReadParameter => {
    const { source, index } = parameter;
    const injected = isFromCaller(parameter) ? 'caller' : injectedAs(source);
    const read: ReadParameter = { ...parameter, injected, named: !!ownOptions(selected, parameter)?.name };
    if (injected) return read;
    const place = { kind: 'parameter', direction: 'input', index, owner, method: info } as const;
    read.value = reader.ask(source, place, label, route && { schema: (parameter as { schema?: Schema }).schema });
    args.applyTo(read.value);
    const needsName = !record.mcpTool?.input && kind !== 'completion';
    if (!route) problems.push(...unclaimed(read, isClaimed(selected, args, parameter), needsName));
    if (!read.value.hidden) wantType(selected, read.value.source.type, index, reader, classes);
    return read;
  });
  if (problems.length > 0) throw new ProjectError(problems);
  const isReplaced = (route && !routeResults) || kind === 'completion' || record.mcpTool?.convert;
  const result = isReplaced || (route && record.mcpTool?.output) ? undefined : asSent(signature.result);
  if (result) wantType(selected, result, 'result', reader, classes);
  return { parameters, result, args };
}
