import { parseArgs } from 'node:util';
import { didYouMean } from '@class2mcp/core/internal';
import { type CommandName, COMMANDS, COMMON_FLAGS, type Flag, FLAGS } from './command-table.js';
import { type Invocation, UsageError } from './command.js';

export type Request =
  | { wants: 'version' }
  | { wants: 'help'; command?: CommandName }
  | { wants: 'run'; command: CommandName; invocation: Invocation };

function commandNamed(name: string): CommandName {
  if (Object.hasOwn(COMMANDS, name)) return name as CommandName;
  const names = Object.keys(COMMANDS);
  throw new UsageError(
    `There is no command "${name}". ${didYouMean(name, names)}The commands are ${names.join(', ')}.`,
  );
}

function valueOf(flag: Flag, value: string | undefined, isInline: boolean): string | number | boolean {
  const expected = FLAGS[flag].value;
  if (!expected && value === undefined) return true;
  if (!expected) throw new UsageError(`--${flag} takes no value.`);
  if (!value || (!isInline && value.startsWith('--'))) throw new UsageError(`Write --${flag} ${expected}.`);
  if (flag !== 'port') return value;
  if (/^\d+$/.test(value) && Number(value) <= 65_535) return Number(value);
  throw new UsageError(`--port takes a number from 0 to 65535, not "${value}".`);
}

export function parseInvocation(args: string[]): Request {
  const options = Object.fromEntries(
    Object.entries(FLAGS).map(([flag, { value }]) => [flag, { type: value ? 'string' : 'boolean' } as const]),
  );
  const { tokens, positionals, values } = parseArgs({ args, options, strict: false, tokens: true });
  if (values.version || values.v) return { wants: 'version' };
  const [first, ...others] = positionals;
  if (first === 'help' || values.help || values.h) {
    const topic = first === 'help' ? others[0] : first;
    return { wants: 'help', command: topic === undefined ? undefined : commandNamed(topic) };
  }
  if (first === undefined) throw new UsageError('Name a command, as in "class2mcp list src". --help shows them all.');
  const command = commandNamed(first);
  const spec = COMMANDS[command];
  const help = `See class2mcp ${command} --help.`;
  const known: string[] = [...spec.flags, ...COMMON_FLAGS];
  const flags: Record<string, unknown> = {};
  for (const token of tokens.filter((each) => each.kind === 'option')) {
    if (!known.includes(token.name)) {
      const hint = didYouMean(
        token.rawName,
        known.map((flag) => `--${flag}`),
      );
      throw new UsageError(`${command} has no option ${token.rawName}. ${hint}${help}`);
    }
    flags[token.name] = valueOf(token.name as Flag, token.value, !!token.inlineValue);
  }
  const operand = spec.operand ? others.shift() : '';
  if (operand === undefined) throw new UsageError(`${command} needs ${spec.operand}. ${help}`);
  if (spec.noPaths && others.length > 0) {
    throw new UsageError(`${command} takes ${spec.operand ? `one ${spec.operand}` : 'no paths'}. ${help}`);
  }
  if (spec.required && !flags[spec.required]) throw new UsageError(`${command} needs --${spec.required}. ${help}`);
  if (flags.mount && flags.port !== undefined) {
    throw new UsageError(`With --mount the application chooses the port, so --port cannot be given. ${help}`);
  }
  if (flags.host && flags.port === undefined) throw new UsageError(`--host needs --port. ${help}`);
  return { wants: 'run', command, invocation: { operand, paths: others, flags } };
}
