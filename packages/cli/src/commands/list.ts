import { type Listing, listProject } from '@class2mcp/core/internal/describe';
import type { Invocation, Outcome } from '../command.js';
import { load } from '../load.js';
import { columns, plain, print, style } from '../terminal.js';

function summary(description = ''): string {
  const line = plain(
    description
      .trim()
      .split(/\n\s*\n/)[0]!
      .replaceAll(/\s+/g, ' '),
  );
  return line.length > 80 ? `${line.slice(0, 79)}…` : line;
}

function signature(names: { name: string; required?: boolean }[]): string {
  const text = plain(names.map(({ name, required }) => (required ? name : `${name}?`)).join(', '));
  return style.dim(text.length > 44 ? `${text.slice(0, 43)}…` : text);
}

function table({ tools, resources, resourceTemplates, prompts }: Listing): string {
  const named = (name: string): string => style.cyan(plain(name));
  const sections = {
    Tools: tools.map(({ name, description, inputSchema: { properties = {}, required = [] } }) => [
      named(name),
      signature(Object.keys(properties).map((key) => ({ name: key, required: required.includes(key) }))),
      summary(description),
    ]),
    Resources: [
      ...resources.map(({ uri, description }) => [named(uri), summary(description)]),
      ...resourceTemplates.map(({ uriTemplate, description }) => [named(uriTemplate), summary(description)]),
    ],
    Prompts: prompts.map((each) => [named(each.name), signature(each.arguments ?? []), summary(each.description)]),
  };
  return Object.entries(sections)
    .filter(([, rows]) => rows.length > 0)
    .map(([title, rows]) => [style.bold(`${title} (${rows.length})`), ...columns(rows)].join('\n  '))
    .join('\n\n');
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const listing = listProject(await load(invocation, { cache: !invocation.flags['no-cache'] }));
  print(invocation.flags.json ? JSON.stringify(listing, null, 2) : table(listing));
  return 0;
}
