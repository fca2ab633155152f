import { type CommandName, COMMANDS, COMMON_FLAGS, type Flag, FLAGS } from './command-table.js';
import { columns, style } from './terminal.js';

const PATHS = 'Paths are files, folders or globs, and default to the "scan" option.';

function written(flag: Flag): string {
  return [`--${flag}`, FLAGS[flag].value].filter(Boolean).join(' ');
}

function section(title: string, lines: string[]): string {
  return [style.bold(title), ...lines.map((line) => `  ${line}`)].join('\n');
}

function examples(lines: string[]): string {
  return section(
    'Examples',
    lines.map((line) => `class2mcp ${line}`),
  );
}

export function overview(): string {
  const commands = Object.entries(COMMANDS).map(([name, { summary }]) => [style.cyan(name), summary]);
  const options = [
    ...COMMON_FLAGS.map((flag) => [written(flag), FLAGS[flag].help]),
    ['--help', 'Help for a command, as in "class2mcp serve --help"'],
    ['--version', 'The version'],
  ];
  return [
    'Serves the methods of TypeScript classes as MCP tools.',
    section('Usage', ['class2mcp COMMAND [paths] [options]']),
    section('Commands', columns(commands)),
    section('Options', columns(options)),
    examples(['init', ...COMMANDS.serve.examples, COMMANDS.list.examples[0]!, ...COMMANDS.call.examples]),
    `${PATHS}\nExit codes: 0; 1 for a fault in the project or a failed call; 2 for a wrong command line.`,
  ].join('\n\n');
}

export function commandHelp(name: CommandName): string {
  const { summary, operand, noPaths, flags, required } = COMMANDS[name];
  const shown = flags.map((flag) => (flag === required ? written(flag) : `[${written(flag)}]`));
  return [
    `${summary}.`,
    section('Usage', [['class2mcp', name, operand, !noPaths && '[paths]', ...shown].filter(Boolean).join(' ')]),
    section('Options', columns([...flags, ...COMMON_FLAGS].map((flag) => [written(flag), FLAGS[flag].help]))),
    examples(COMMANDS[name].examples),
    ...(noPaths ? [] : [PATHS]),
  ].join('\n\n');
}
