import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import type { ToolEntry } from '../catalog/catalog.js';
import { type Awaitable, isRecord, type JsonSchema } from '../api/json.js';
import type { RouteContent } from './routes/caller.js';
import { wrapAsResult } from '../schema/portable.js';
import { membersOf } from '../schema/type-graph.js';
import type { Shape, TypeTable } from '../catalog/shape.js';
import type { HeldEntry } from './routes/hold.js';
import type { Bind, Bound } from './arguments/binder.js';
import { planPreparation } from './arguments/prepare.js';
import { bindOwnInput, publishInput } from './arguments/own-input.js';
import { presentationOf } from './presentation.js';
import { andThen, lazy, once } from './awaitable.js';
import type { CallContext } from '../api/context.js';
import { ownSchema } from './own-schema.js';
import type { Era, ToolOperation } from './registry.js';
import { bytesResult, textResult } from './results/content.js';
import { DONE, planToolResults, structured } from './results/tool-result.js';
import { type CallEnvironment, talks } from './environment.js';

export interface CheckedTool extends ToolOperation {
  /** For a tool with its own `input` or `output`. Throws a `ProjectError` if one cannot be used. */
  check?(this: void): Promise<void>;
  /** Takes its arguments as the running application does. `environment` has the shapes of `entries`. */
  takeAs(entries: HeldEntry, environment: CallEnvironment): void;
}

interface ArgumentPlan {
  schema(): JsonSchema;
  binder(): Awaitable<Bind>;
}

const isUntyped = (shape: Shape, types: TypeTable): boolean =>
  membersOf(shape, types).some(({ kind }) => kind === 'any');

function valueOf(answer: RouteContent): unknown {
  if (answer.kind === 'json') return answer.value;
  if (answer.kind === 'text') return answer.text;
  return answer.kind === 'bytes' ? answer.bytes : undefined;
}

export function createTool(environment: CallEnvironment, entry: ToolEntry): CheckedTool {
  const { catalog, types } = environment.classFacts;
  const options = environment.recordOf(entry).mcpTool ?? {};
  const input = options.input && ownSchema(catalog, entry, 'input', options.input);
  const output = options.output && ownSchema(catalog, entry, 'output', options.output);
  const planArguments = ({ taken, offered }: HeldEntry, shaped: CallEnvironment): ArgumentPlan => {
    const schema = lazy(() =>
      input ? publishInput(input, entry, types) : { properties: {}, ...shaped.publishArguments(offered) },
    );
    return {
      schema,
      binder: once(() => (input ? bindOwnInput(input, entry, schema, environment.options) : shaped.binder(taken))),
    };
  };
  let plan = planArguments({ taken: entry, offered: entry }, environment);
  const inputSchema = (): JsonSchema => plan.schema();
  const prepare = lazy(() => planPreparation(entry, types, environment.options));
  const results = lazy(() => planToolResults(environment, entry, options, output));
  const outputSchema = lazy(() => (options.task || (entry.route && !output) ? undefined : results().schema()));

  const define = (era: Era): Tool => {
    const { name, title, description, annotations } = entry;
    const schema = outputSchema();
    return {
      name,
      ...(title !== undefined && { title }),
      description,
      inputSchema: inputSchema(),
      ...(schema && { outputSchema: era === 'legacy' && schema.type !== 'object' ? wrapAsResult(schema) : schema }),
      ...(annotations && { annotations }),
      ...presentationOf(options),
    } as Tool;
  };
  let definitions: Partial<Record<Era, Tool>> = {};

  const callRoute = async ({ json }: Bound, context: CallContext, era: Era): Promise<CallToolResult> => {
    const answer = await (await environment.routeCaller()).call(entry, json, context);
    if (output || options.convert) return results().send(valueOf(answer), era);
    if (answer.kind === 'bytes') return bytesResult(answer.bytes, entry.name, options.mimeType ?? answer.mimeType);
    if (answer.kind === 'empty') return textResult(DONE);
    const value = valueOf(answer);
    if (typeof value === 'string') return textResult(value);
    return structured(value, era === 'legacy' && !isRecord(value), environment.textCopy, answer.text);
  };

  const callMethod = ({ values }: Bound, context: CallContext, era: Era): Awaitable<CallToolResult> =>
    andThen(environment.invoke(entry, values, context), (value) => results().send(value, era));

  const check = async (): Promise<void> => {
    if (input) inputSchema();
    output?.json();
    await input?.parser();
    await output?.parser();
  };

  const call = entry.route ? callRoute : callMethod;
  return {
    kind: 'tool',
    name: entry.name,
    scopes: options.scopes,
    confirm: options.confirm,
    timeoutMs: options.timeoutMs,
    task: options.task,
    talks: talks(entry),
    definition: (era) => (definitions[era] ??= define(era)),
    isRoute: entry.route !== undefined,
    resultSchema: () => results().schema() ?? (entry.route && isUntyped(entry.result, types) ? {} : undefined),
    accept: (args, caller) =>
      andThen(plan.binder(), (bind) =>
        andThen(andThen(prepare()(args, caller?.isOwner ?? false), bind), (bound) => ({
          arguments: bound.json,
          run: (context, era) => call(bound, context, era),
        })),
      ),
    takeAs(entries, shaped) {
      [plan, definitions] = [planArguments(entries, shaped), {}];
    },
    check: input || output ? check : undefined,
  };
}
