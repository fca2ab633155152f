import type { GetPromptResult, Prompt } from '@modelcontextprotocol/server';
import { argumentsOf, type CompletionEntry, type PromptEntry } from '../catalog/catalog.js';
import { isRecord } from '../api/json.js';
import { presentationOf } from './presentation.js';
import { andThen, lazy } from './awaitable.js';
import type { PromptOperation } from './registry.js';
import { isListOf, isMessage } from './results/content.js';
import { sending, unsendable } from './results/mismatch.js';
import { toPlain } from './results/plain.js';
import { type CallEnvironment, talks } from './environment.js';
import { bindText, planCompletion } from './text-arguments.js';

function promptResult(value: unknown): GetPromptResult {
  if (typeof value === 'string') return { messages: [{ role: 'user', content: { type: 'text', text: value } }] };
  if (isMessage(value)) return { messages: [value] };
  if (isListOf(value, isMessage)) return { messages: value };
  if (isRecord(value) && isListOf(value.messages, isMessage)) return value as GetPromptResult;
  throw unsendable('a prompt must be a string, messages or a GetPromptResult');
}

export function createPrompt(
  environment: CallEnvironment,
  entry: PromptEntry,
  completions: CompletionEntry[],
): PromptOperation {
  const { classFacts } = environment;
  const options = environment.recordOf(entry).prompt;
  const bind = bindText(environment, entry);
  const definition = lazy((): Prompt => {
    const list = argumentsOf(entry, classFacts.types).map(({ name, description, required }) => ({
      name,
      ...(description && { description }),
      required,
    }));
    const { name, title, description } = entry;
    return { name, ...(title && { title }), description, arguments: list, ...presentationOf(options) };
  });
  const send = (value: unknown): GetPromptResult => promptResult(sending(() => toPlain(classFacts, value)));
  return {
    kind: 'prompt',
    name: entry.name,
    scopes: options?.scopes,
    talks: talks(entry),
    definition,
    complete: planCompletion(environment, entry, completions),
    accept: (args) =>
      andThen(bind(args), ({ json, values }) => ({
        arguments: json,
        run: (context) => andThen(environment.invoke(entry, values, context), send),
      })),
  };
}
