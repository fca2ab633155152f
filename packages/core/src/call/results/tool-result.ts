import type { CallToolResult } from '@modelcontextprotocol/server';
import type { McpToolOptions } from '../../api/decorators/options.js';
import { isToolError } from '../../api/errors/tool-error.js';
import type { ToolEntry } from '../../catalog/catalog.js';
import { type Awaitable, isRecord, type JsonSchema } from '../../api/json.js';
import { jsonCopyOf } from './known-json.js';
import { ANY_OBJECT, type Shape } from '../../catalog/shape.js';
import { formatPath, type Issue } from '../../schema/issues.js';
import { schemaOfShape } from '../../schema/publish.js';
import { membersOf } from '../../schema/type-graph.js';
import { lazy } from '../awaitable.js';
import type { OwnSchema } from '../own-schema.js';
import type { Era } from '../registry.js';
import type { ClassFacts } from '../class-facts.js';
import { bytesResult, declares, isBlock, isListOf, isToolResult, textResult } from './content.js';
import { dropHiddenKeys } from './hidden-keys.js';
import { sending, unsendable } from './mismatch.js';
import { toPlain } from './plain.js';
import { isOpenField } from './send-object.js';
import { Serialisation } from './serialisation.js';
import type { Serialise } from './serialiser.js';

export interface ResultEnvironment {
  classFacts: ClassFacts;
  serialiser: (shape: Shape) => Serialise;
  textCopy: boolean;
}

export interface ToolResults {
  /** For 2026-07-28. Older clients get it wrapped, unless its type is `object`. */
  schema(): JsonSchema | undefined;
  send(value: unknown, era: Era): Awaitable<CallToolResult>;
}

export const DONE = 'Done.';

/** `text` is the JSON as its writer spelt it, if that is known. */
export function structured(json: unknown, wrap: boolean, textCopy: boolean, text?: string): CallToolResult {
  const structuredContent = (wrap ? { result: json } : json) as Record<string, unknown>;
  if (!textCopy) return { content: [], structuredContent };
  const copy = text === undefined ? jsonCopyOf(structuredContent) : wrap ? `{"result":${text}}` : text;
  return { content: [{ type: 'text', text: copy }], structuredContent };
}

const isNothing = ({ kind }: { kind: string }): boolean => kind === 'undefined' || kind === 'null';

/** A result whose type gives no schema: text, bytes, the protocol's own types, or anything at all. */
function unstructured(
  { classFacts, serialiser, textCopy }: ResultEnvironment,
  entry: ToolEntry,
  mimeType?: string,
): ToolResults {
  const results = declares(entry.result, classFacts.types, 'CallToolResult');
  const blocks = declares(entry.result, classFacts.types, 'ContentBlock');
  const members = membersOf(entry.result, classFacts.types);
  const isOnlyProtocol =
    members.every((one) => one.kind === 'protocol' || isNothing(one)) || (blocks.list && members.length === 1);
  const isNullable = members.some(({ kind }) => kind !== 'undefined' && kind !== 'any');
  const serialise = lazy(() => serialiser(entry.result));
  const plain = <T>(value: T): T => sending(() => toPlain(classFacts, value)) as T;
  return {
    schema: () => undefined,
    send(value, era) {
      if (value === undefined) return textResult(isNullable ? 'null' : DONE);
      if (value instanceof Uint8Array) {
        new Serialisation(classFacts.options).checkRoom(value);
        return bytesResult(value, entry.name, mimeType);
      }
      if (results.one && isToolResult(value)) return { ...plain(value), content: plain(value.content ?? []) };
      if (blocks.one && isBlock(value)) return { content: [plain(value)] };
      if (blocks.list && isListOf(value, isBlock)) return { content: plain(value) };
      if (value === null && isNullable) return textResult('null');
      if (isOnlyProtocol) throw unsendable('it is not the MCP result or content that its type says');
      const json = serialise()(value) ?? null;
      if (typeof json === 'string') return textResult(json);
      return structured(json, era === 'legacy' && !isRecord(json), textCopy);
    },
  };
}

function typed({ classFacts, serialiser, textCopy }: ResultEnvironment, shape: Shape, isObject: boolean): ToolResults {
  const serialise = lazy(() => serialiser(shape));
  return {
    schema() {
      const schema = schemaOfShape(shape, classFacts.types, 'output', (object, field) =>
        isOpenField(classFacts, object, field),
      );
      return isObject ? { type: 'object', ...schema } : schema;
    },
    send: (value, era) => structured(serialise()(value) ?? null, era === 'legacy' && !isObject, textCopy),
  };
}

/** A library's messages may quote the value, so only the paths are told. */
function refusedBySchema(issues: Issue[]): Error {
  const paths = [...new Set(issues.slice(0, 5).map(({ path }) => formatPath(path) || 'its root'))];
  return unsendable(`it does not match the output schema at ${paths.join(', ')}`);
}

function checked({ classFacts, textCopy }: ResultEnvironment, output: OwnSchema, declared: Shape): ToolResults {
  const plain = (value: unknown, keepNative = false): unknown =>
    sending(() => toPlain(classFacts, value, keepNative)) ?? null;
  const shown = (value: unknown, keepNative = false): unknown => {
    const json = plain(value, keepNative);
    dropHiddenKeys(classFacts, json, declared);
    return json;
  };
  return {
    schema: () => output.json(),
    async send(value, era) {
      const parse = await output.parser();
      let parsed = await parse(shown(value));
      if (parsed.issues && output.isStandard) parsed = await parse(value === undefined ? value : shown(value, true));
      if (parsed.issues) throw refusedBySchema(parsed.issues);
      const json = output.isStandard ? plain(parsed.value) : parsed.value;
      const schema = output.json();
      return structured(json, era === 'legacy' && (schema ? schema.type !== 'object' : !isRecord(json)), textCopy);
    },
  };
}

function converted(
  { classFacts }: ResultEnvironment,
  convert: NonNullable<McpToolOptions['convert']>,
  output?: OwnSchema,
): ToolResults {
  return {
    schema: () => output?.json(),
    async send(value, era) {
      const made: unknown = await (async () => convert(value))().catch((thrown: unknown) => {
        if (isToolError(thrown)) throw thrown;
        throw unsendable('"convert" threw an error', thrown);
      });
      if (!isToolResult(made)) throw unsendable('"convert" did not return an MCP result');
      const result = sending(() => toPlain(classFacts, { ...made, content: made.content ?? [] })) as CallToolResult;
      const json: unknown = result.structuredContent;
      if (output && !result.isError) {
        const { issues } = await (await output.parser())(json);
        if (issues) throw refusedBySchema(issues);
      }
      const schema = output?.json();
      const wrap = era === 'legacy' && json !== undefined && (schema ? schema.type !== 'object' : !isRecord(json));
      return wrap ? { ...result, structuredContent: { result: json } } : result;
    },
  };
}

/** How a tool's return value becomes its MCP result. The return type decides, never the look of a value. */
export function planToolResults(
  environment: ResultEnvironment,
  entry: ToolEntry,
  { convert, mimeType }: McpToolOptions,
  output: OwnSchema | undefined,
): ToolResults {
  if (convert) return converted(environment, convert, output);
  if (output) return checked(environment, output, entry.result);
  const { types } = environment.classFacts;
  const members = membersOf(entry.result, types);
  if (members.every(({ kind }) => kind === 'undefined'))
    return { schema: () => undefined, send: () => textResult(DONE) };
  const isText = (one: (typeof members)[number]): boolean =>
    one.kind === 'string' || (one.kind === 'enum' && typeof one.values[0] === 'string');
  const hasNoSchema =
    members.some(({ kind }) => kind === 'any' || kind === 'bytes' || kind === 'protocol') ||
    // It may be an array, and a schema that said so would have every object wrapped for older clients.
    members.some((one) => one.kind === 'object' && one.name === ANY_OBJECT) ||
    declares(entry.result, types, 'ContentBlock').list ||
    (members.some(isText) && members.every((one) => isText(one) || isNothing(one)));
  if (hasNoSchema) return unstructured(environment, entry, mimeType);
  const isObject = members.every(({ kind }) => kind === 'object' || kind === 'map');
  return typed(environment, entry.result, isObject);
}
