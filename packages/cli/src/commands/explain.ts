import { relative } from 'node:path';
import type { Location } from '@class2mcp/core';
import { didYouMean, formatLocation, ProjectError } from '@class2mcp/core/internal';
import type { ExplainedEntry, ExplainedField, ExplainedValue, Explanation } from '@class2mcp/core/internal/describe';
import type { Invocation, Outcome } from '../command.js';
import { load } from '../load.js';
import { columns, plain, print, style } from '../terminal.js';

const shown = (value: unknown): string => plain(JSON.stringify(value));
const placed = (method: string, location?: Location): string =>
  `${method}  ${style.dim(location ? formatLocation(location) : '')}`.trimEnd();

function fieldRows({ field, value, parser, lost }: ExplainedField): string[][] {
  const rows = [
    ...(parser === undefined ? [] : [[style.green(parser), shown(value)]]),
    ...lost.map((answer) => {
      const verdict = answer.ignored ? `ignored. ${answer.ignored}` : 'lost';
      return [style.dim(answer.parser), style.dim(`${shown(answer.value)}  (${verdict})`)];
    }),
  ];
  return rows.map((row, index) => [index === 0 ? plain(field) : '', ...row]);
}

function fieldLines(fields: ExplainedField[], indent: string): string[] {
  return columns(fields.flatMap(fieldRows)).map((line) => indent + line);
}

/** A name that only the signature gives is the heading already. */
function valueLines(title: string, { path, fields }: ExplainedValue): string[] {
  const told = fields.filter(({ field, parser }) => field !== 'name' || parser !== 'signature');
  return [`  ${title} ${style.cyan(plain(path))}`, ...fieldLines(told, '    ')];
}

function entryText(entry: ExplainedEntry): string {
  const spoken = entry.result.filter(({ fields }) => fields.some(({ parser }) => parser !== 'signature'));
  return [
    `${style.bold(plain(entry.name))}  ${placed(entry.method, entry.location)}`,
    `  A ${entry.kind}, by ${entry.exposedBy}.`,
    ...(entry.warnings ?? []).map(
      ({ message, fix = '' }) => `  ${style.yellow('warning:')} ${plain(`${message} ${fix}`.trim())}`,
    ),
    ...fieldLines(entry.fields, '  '),
    ...entry.arguments.flatMap((value) => valueLines('argument', value)),
    ...spoken.flatMap((value) => valueLines('result', value)),
  ].join('\n');
}

function text({ parsers, entries, skipped }: Explanation): string {
  const chains = Object.entries(parsers).map(([chain, ids]) => [`${chain} chain`, [...ids, 'signature'].join(', ')]);
  const left = columns(skipped.map(({ method, location, reason }) => [placed(method, location), plain(reason)]));
  return [
    columns(chains).map(style.dim).join('\n'),
    ...entries.map(entryText),
    ...(left.length > 0 ? [[style.bold('Not exposed'), ...left].join('\n  ')] : []),
  ].join('\n\n');
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { tool, json } = invocation.flags;
  const { explain, options } = await load(invocation, { always: true, mayBeEmpty: true });
  if (options.enabled === false) console.error('"enabled" is false, so none of this is served.');
  const names: string[] = [];
  const explanation = explain!(({ name, method }) => {
    names.push(name, method);
    return tool === undefined || [name, method, method.slice(method.indexOf('.') + 1)].includes(tool);
  });
  if (tool !== undefined && explanation.entries.length + explanation.skipped.length === 0) {
    const fix = `${didYouMean(tool, names)}Without --tool, every method is explained.`;
    throw new ProjectError({ code: 'unknown-tool', message: `There is no tool or method "${tool}".`, fix });
  }
  const portable = (key: string, value: unknown): unknown =>
    key === 'location' && value && (value as Location).line
      ? { ...value, file: relative('.', (value as Location).file) }
      : value;
  print(json ? JSON.stringify(explanation, portable, 2) : text(explanation));
  return 0;
}
