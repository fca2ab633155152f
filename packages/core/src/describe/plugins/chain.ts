import { isProjectError, messageOf, ProjectError } from '../../api/errors/problem.js';
import type { MethodInfo, Source } from '../../api/parser.js';
import { withConfig } from './config-parser.js';
import { methodAnswers, parameterAnswers, WrongFacts } from './facts.js';
import type { InternalParameterInfo } from './own-records.js';
import type { Plugin } from './plugins.js';
import { thrownAt } from './thrown-at.js';

export interface Answer {
  parser: string;
  value: unknown;
  /** Why it was passed over, though it may have come first. */
  ignored?: string;
}

/** All that the parsers say of one method, parameter or property. */
export interface Answers {
  /** By field, in the chain's order. */
  fields: Map<string, Answer[]>;
  /** What every loaded plugin says, listed or not. */
  all: { plugin: Plugin; said: ReadonlyMap<string, unknown> }[];
}

export interface Chains {
  /** Every loaded plugin, in default order. */
  plugins: Plugin[];
  description: Plugin[];
  parameter: Plugin[];
}

export function failure({ id, origin }: Plugin, cause: unknown, { location }: Source, subject: string): ProjectError {
  if (isProjectError(cause)) return new ProjectError(cause.problems.map((own) => ({ location, subject, ...own })));
  const isShape = cause instanceof WrongFacts;
  const said = isShape ? `gave a wrong answer: ${cause.message}` : `threw: ${messageOf(cause)}${thrownAt(cause)}`;
  const what = said.replace(/(?<![.?!])$/, '.');
  return new ProjectError(
    {
      code: isShape ? 'wrong-facts' : 'parser-failed',
      location,
      subject,
      message: `The parser "${id}" of ${origin} ${what}`,
      fix: 'Mend the parser, or what it reads here. docs/guides/plugins.md has the contract.',
    },
    { cause },
  );
}

function ask(
  plugins: Plugin[],
  chain: Plugin[],
  source: Source,
  subject: string,
  question: (plugin: Plugin) => [string, unknown][],
): Answers {
  const all = plugins.flatMap((plugin) => {
    try {
      const answers = question(plugin);
      return answers.length > 0 ? { plugin, said: new Map(answers) } : [];
    } catch (cause) {
      throw failure(plugin, cause, source, subject);
    }
  });
  const fields = new Map<string, Answer[]>();
  for (const plugin of all.length > 0 ? chain : []) {
    for (const [field, value] of all.find((each) => each.plugin === plugin)?.said ?? []) {
      if (field !== 'exposed') addAnswer(fields, field, plugin.id, value);
    }
  }
  return { fields, all };
}

/** Adds an answer after those that the field has. */
export function addAnswer(fields: Answers['fields'], field: string, parser: string, value: unknown): void {
  if (value !== undefined) fields.set(field, [...(fields.get(field) ?? []), { parser, value }]);
}

export function askOfMethod(chains: Chains, method: MethodInfo, subject: string): Answers {
  const question = ({ parser }: Plugin): [string, unknown][] => methodAnswers(parser.parseDescription?.(method));
  return ask(withConfig(chains.plugins, method), withConfig(chains.description, method), method, subject, question);
}

export function askOfParameter(chains: Chains, parameter: InternalParameterInfo, subject: string): Answers {
  const question = ({ parser }: Plugin): [string, unknown][] =>
    parameterAnswers(parser.parseParameter?.(parameter), parameter);
  const { method } = parameter;
  return ask(withConfig(chains.plugins, method), withConfig(chains.parameter, method), parameter, subject, question);
}

/** The value that wins a field. */
export function winner<T>({ fields }: Pick<Answers, 'fields'>, field: string): T | undefined {
  return fields.get(field)?.find((answer) => !answer.ignored)?.value as T | undefined;
}

/** The winner of each field in a group, such as `annotations`. None if the group has no answer. */
export function winnersUnder(answers: Pick<Answers, 'fields'>, group: string): Record<string, unknown> | undefined {
  const fields = [...answers.fields.keys()].filter((field) => field.startsWith(`${group}.`)).toSorted();
  const pairs = fields.map((field) => [field.slice(group.length + 1), winner(answers, field)]);
  return pairs.length > 0 ? Object.fromEntries(pairs) : undefined;
}

/** The plugins that answer `exposed` so, whatever the lists say. */
export function sayExposed({ all }: Answers, exposed: boolean): Plugin[] {
  return all.filter(({ said }) => said.get('exposed') === exposed).map(({ plugin }) => plugin);
}
