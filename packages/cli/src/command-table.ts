import type { Command, Invocation } from './command.js';

export type Flag = keyof Invocation['flags'];

/** A flag without `value` is a switch. */
export const FLAGS: Record<Flag, { value?: string; help: string }> = {
  config: { value: 'FILE', help: 'The config file, in place of the one that would be found' },
  cwd: { value: 'DIR', help: 'Run in this folder, as if the command had been typed there' },
  'no-cache': { help: 'Neither use nor write the cache that serve, list and call keep' },
  mount: { help: 'Let routes.entry open its own port, and answer /mcp there' },
  yes: { help: 'Ask nothing, and take what was found' },
  client: { value: 'NAME', help: 'Add the server to claude-desktop, claude-code, cursor or vscode' },
  port: { value: 'N', help: 'Listen for HTTP on this port; 0 picks a free one' },
  host: { value: 'H', help: 'The address to listen on (127.0.0.1)' },
  json: { help: 'Print JSON' },
  args: { value: 'JSON', help: 'The arguments, as a JSON object' },
  tool: { value: 'NAME', help: 'Only this tool, resource, prompt or Class.method' },
  out: { value: 'FILE.ts', help: 'The module to write' },
  check: { help: 'Write nothing, and fail if the module is stale' },
  strict: { help: 'Fail on any finding' },
  against: { value: 'LIST.json', help: 'Fail on changes that break callers of this "list --json" snapshot' },
};

/** Every command takes these. */
export const COMMON_FLAGS: Flag[] = ['config', 'cwd', 'no-cache'];

export interface CommandSpec {
  summary: string;
  /** What comes before the paths, and must be given. */
  operand?: string;
  noPaths?: true;
  flags: Flag[];
  required?: Flag;
  examples: string[];
  load(): Promise<Command>;
}

const table = {
  init: {
    summary: 'Write a config for this project, and add the server to a client',
    noPaths: true,
    flags: ['yes', 'client'],
    examples: ['init', 'init --yes --client vscode'],
    load: () => import('./commands/init.js'),
  },
  serve: {
    summary: 'Serve the tools over stdio, or over HTTP with --port',
    flags: ['port', 'host', 'mount'],
    examples: ['serve src', 'serve src --port 3000', 'serve --mount'],
    load: () => import('./commands/serve.js'),
  },
  list: {
    summary: 'Show the tools, resources and prompts',
    flags: ['json'],
    examples: ['list src', 'list src --json > tools.json'],
    load: () => import('./commands/list.js'),
  },
  call: {
    summary: 'Call one tool, with errors unmasked',
    operand: 'TOOL',
    flags: ['args'],
    examples: [`call order_list src --args '{"customerId":"c1"}'`],
    load: () => import('./commands/call.js'),
  },
  explain: {
    summary: 'Show which parser gave each field, and why a method is no tool',
    flags: ['tool', 'json'],
    examples: ['explain src --tool order_list', 'explain src --tool OrderService.purge'],
    load: () => import('./commands/explain.js'),
  },
  build: {
    summary: 'Write the catalog as a module, to serve with no compiler or sources',
    flags: ['out', 'check'],
    required: 'out',
    examples: ['build src --out src/catalog.ts', 'build src --out src/catalog.ts --check'],
    load: () => import('./commands/build.js'),
  },
  check: {
    summary: 'Find what makes a tool hard or unsafe for a model',
    flags: ['strict', 'against'],
    examples: ['check src --strict', 'check src --against tools.json'],
    load: () => import('./commands/check.js'),
  },
  dev: {
    summary: 'Serve over HTTP, reload on save, and show a page to try the tools on',
    flags: ['port'],
    examples: ['dev src', 'dev src --port 4000'],
    load: () => import('./commands/dev.js'),
  },
  bridge: {
    summary: 'Serve the MCP servers of a client config as one',
    operand: 'MCP.json',
    noPaths: true,
    flags: ['port', 'host'],
    examples: ['bridge mcp.json', 'bridge mcp.json --port 3000'],
    load: () => import('./commands/bridge.js'),
  },
} satisfies Record<string, CommandSpec>;

export type CommandName = keyof typeof table;
export const COMMANDS: Record<CommandName, CommandSpec> = table;
