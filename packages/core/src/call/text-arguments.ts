import { argumentsOf, type CompletionEntry, type PromptEntry, type ResourceEntry } from '../catalog/catalog.js';
import type { Awaitable } from '../api/json.js';
import type { Field, TypeTable } from '../catalog/shape.js';
import { type UnionMember, membersOf } from '../schema/type-graph.js';
import type { Bind } from './arguments/binder.js';
import { andThen, once } from './awaitable.js';
import type { CallContext } from '../api/context.js';
import { unsendable } from './results/mismatch.js';
import type { CallEnvironment } from './environment.js';

// Prompts and resources get every argument as text.

type Complete = (argument: string, typed: string, context: CallContext) => Awaitable<string[]>;

const isList = ({ kind }: UnionMember): boolean => kind === 'array' || kind === 'set' || kind === 'tuple';

const valueMembers = ({ shape }: Field, types: TypeTable): UnionMember[] =>
  membersOf(shape, types).filter(({ kind }) => kind !== 'null');

/** The names of the arguments that can only be lists. */
export function listArguments(entry: ResourceEntry, types: TypeTable): string[] {
  return argumentsOf(entry, types).flatMap((field) => (valueMembers(field, types).every(isList) ? field.name : []));
}

/** Repair reads numbers, booleans and JSON from text. This adds a form's blank for an optional, and `a,b` for a list. */
export function bindText(environment: CallEnvironment, entry: PromptEntry | ResourceEntry): Bind {
  const { types } = environment.classFacts;
  const binder = once(() => environment.binder(entry));
  const read = (field: Field | undefined, text: unknown): unknown => {
    if (!field || typeof text !== 'string') return text;
    const members = valueMembers(field, types);
    if (text === '' && !field.required && !members.some(({ kind }) => kind === 'string')) return undefined;
    return members.every(isList) && !text.trimStart().startsWith('[') ? text.split(',') : text;
  };
  return (args) => {
    const fields = argumentsOf(entry, types);
    const entries = Object.entries(args)
      .map(([name, text]) => [
        name,
        read(
          fields.find((field) => field.name === name),
          text,
        ),
      ])
      .filter(([, value]) => value !== undefined);
    return andThen(binder(), (bind) => bind(Object.fromEntries(entries) as Record<string, unknown>));
  };
}

/** Completes an argument from its `@McpComplete` method, or else from the literals of its type. */
export function planCompletion(
  environment: CallEnvironment,
  entry: PromptEntry | ResourceEntry,
  methods: CompletionEntry[],
): Complete {
  const { types } = environment.classFacts;
  const literals = (member: UnionMember): unknown[] =>
    member.kind === 'enum' ? member.values : member.kind === 'boolean' ? [true, false] : [];
  return (argument, typed, context) => {
    const method = methods.find((one) => one.argument === argument);
    if (method) {
      const values = method.parameters.map(({ from }) => (from === 'argument' ? typed : undefined));
      return andThen(environment.invoke(method, values, context), (found) => {
        if (Array.isArray(found) || found instanceof Set) return [...found].map(String);
        throw unsendable('a completion must be an array of strings');
      });
    }
    const field = argumentsOf(entry, types).find(({ name }) => name === argument);
    const listed = field?.schema?.enum as unknown[] | undefined;
    const all = listed ?? (field ? membersOf(field.shape, types).flatMap(literals) : []);
    return all.map(String).filter((value) => value.toLowerCase().startsWith(typed.toLowerCase()));
  };
}
