import { didYouMean } from '../../api/errors/nearest.js';
import { formatLocation, type Problem } from '../../api/errors/problem.js';
import {
  argumentsOf,
  type CompletionEntry,
  type Entry,
  type ResourceEntry,
  type ToolEntry,
} from '../../catalog/catalog.js';
import type { TypeTable } from '../../catalog/shape.js';
import type { Described } from './entries.js';

/** What a client asks for an entry by. */
function addressOf(entry: Entry): string {
  if (entry.kind === 'resource') return `resource "${entry.uri}"`;
  if (entry.kind !== 'completion') return `${entry.kind} "${entry.name}"`;
  return `completion of "${entry.argument}" for the ${targetOf(entry)}`;
}

function targetOf({ target }: CompletionEntry): string {
  return 'prompt' in target ? `prompt "${target.prompt}"` : `resource "${target.uri}"`;
}

function duplicate({ entry }: Described, { selected: { label, method } }: Described): Problem {
  const other = method.location ? `${label} (${formatLocation(method.location)})` : label;
  const message = `The ${addressOf(entry)} is already served by ${other}.`;
  return { code: 'duplicate-name', message, fix: 'Give one of them another name, or leave it out with @McpIgnore().' };
}

function uriProblems(entry: ResourceEntry, types: TypeTable): Problem[] {
  const { uri } = entry;
  const expressions = /\{[+#./;?&]?([^{}]+)\}/g;
  if (typeof uri !== 'string' || !/^[a-z][a-z\d+.-]*:[^{}\s]*$/i.test(uri.replaceAll(expressions, 'x'))) {
    const fix = 'Give it a scheme, and close each brace: shop://orders/{id}.';
    return [{ code: 'invalid-uri', message: `${JSON.stringify(uri)} is neither a URI nor a URI template.`, fix }];
  }
  const variables = [...uri.matchAll(expressions)].flatMap(([, list]) =>
    list!.replaceAll(/\*|:\d+|\s/g, '').split(','),
  );
  const fields = argumentsOf(entry, types);
  const names = fields.map(({ name }) => name);
  return [
    ...variables
      .filter((variable) => !names.includes(variable))
      .map((variable) => ({
        code: 'unbound-variable',
        message: `The variable {${variable}} of ${uri} has no parameter.`,
        fix: `${didYouMean(variable, names)}Add a parameter of that name.`,
      })),
    ...fields
      .filter(({ name, required }) => required && !variables.includes(name))
      .map(({ name }) => ({
        code: 'unsupplied-parameter',
        message: `Parameter "${name}" is required, but ${uri} has no {${name}}.`,
        fix: 'Add the variable, or make the parameter optional.',
      })),
  ];
}

function completionProblems(entry: CompletionEntry, served: Map<string, Described>, types: TypeTable): Problem[] {
  const target = served.get(targetOf(entry))?.entry;
  const names = target ? argumentsOf(target, types).map(({ name }) => name) : [];
  const [, extra] = entry.parameters.filter((each) => each.from === 'argument' && each.field.required);
  const message =
    (!target && `It completes the ${targetOf(entry)}, which is not served.`) ||
    (!names.includes(entry.argument) && `The ${targetOf(entry)} has no argument "${entry.argument}".`) ||
    (extra && 'It takes more than the typed text.');
  const hint = target ? didYouMean(entry.argument, names) : didYouMean(targetOf(entry), served.keys());
  const fix = extra ? 'Make its other parameters optional.' : `${hint}Correct the options of @McpComplete.`;
  return message ? [{ code: 'invalid-completion', message, fix }] : [];
}

function confirmProblems({ entry, selected }: Described, types: TypeTable): Problem[] {
  const { confirm = (entry as ToolEntry).overrides?.fallbackConfirm ?? '', input } = selected.record.mcpTool ?? {};
  const names = argumentsOf(entry, types).map(({ name }) => name);
  const unknown = [...confirm.matchAll(/\{([\w$-]+)[\w$.]*\}/g)].filter(([, name]) => !input && !names.includes(name!));
  return unknown.map(([, name]) => ({
    code: 'unknown-parameter',
    message: `"confirm" quotes {${name}}, which is not an argument of the tool.`,
    fix: `${didYouMean(name!, names)}Its arguments are ${names.join(', ') || 'none'}.`,
  }));
}

/** What is wrong between an entry and its options, or between two entries. */
export function crossCheck(described: Described[], types: TypeTable): Problem[] {
  const served = new Map<string, Described>();
  for (const each of described.toReversed()) served.set(addressOf(each.entry), each);
  return described.flatMap((each) => {
    const { entry, selected } = each;
    const first = served.get(addressOf(entry))!;
    return [
      ...(first === each ? [] : [duplicate(each, first)]),
      ...(entry.kind === 'tool' ? confirmProblems(each, types) : []),
      ...(entry.kind === 'resource' ? uriProblems(entry, types) : []),
      ...(entry.kind === 'completion' ? completionProblems(entry, served, types) : []),
    ].map((problem) => ({ location: selected.method.location, subject: selected.label, ...problem }));
  });
}
