// Where each MCP client keeps its servers, and what it is told of ours.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { foldersUp } from '@class2mcp/core/internal';
import { MANIFEST } from '../manifest.js';

export interface Client {
  title: string;
  file(root: string): string;
  /** The key of the object that holds the servers. */
  key: string;
  /** What its entries have besides the command. */
  extra?: object;
}

function settingsFolder(): string {
  const { APPDATA, XDG_CONFIG_HOME } = process.env;
  if (process.platform === 'win32') return APPDATA || join(homedir(), 'AppData', 'Roaming');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  return XDG_CONFIG_HOME || join(homedir(), '.config');
}

export const CLIENTS: Record<string, Client> = {
  'claude-desktop': {
    title: 'Claude Desktop',
    file: () => join(settingsFolder(), 'Claude', 'claude_desktop_config.json'),
    key: 'mcpServers',
  },
  'claude-code': { title: 'Claude Code', file: (root) => join(root, '.mcp.json'), key: 'mcpServers' },
  cursor: { title: 'Cursor', file: (root) => join(root, '.cursor', 'mcp.json'), key: 'mcpServers' },
  vscode: {
    title: 'VS Code',
    file: (root) => join(root, '.vscode', 'mcp.json'),
    key: 'servers',
    extra: { type: 'stdio' },
  },
};

const BIN = join('bin', 'class2mcp.js');

/**
 * Every path is absolute: a client may start the server in any folder, and without the shell's PATH. It has no `npx`,
 * which would ask a registry for the name wherever it is not installed.
 */
export function serverEntry({ extra }: Client, root: string, config: string | undefined): object {
  // The path through node_modules outlasts an upgrade, where pnpm's real one does not.
  const installed = foldersUp(root).map((folder) => join(folder, 'node_modules', '@class2mcp', 'cli', BIN));
  const script = installed.find((file) => existsSync(file)) ?? join(dirname(MANIFEST), BIN);
  const args = [script, 'serve', '--cwd', root, ...(config ? ['--config', config] : [])];
  return { ...extra, command: process.execPath, args };
}
