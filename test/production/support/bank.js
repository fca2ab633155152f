import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMcpApp } from '@class2mcp/core';
import { onCleanup } from '../../support/lifetime.js';
import { project, root } from '../../support/project.js';

const SERVICE = `
import { setTimeout as sleep } from 'node:timers/promises';
import { McpComplete, McpContext, McpPrompt, McpResource, McpTool, ToolError } from '@class2mcp/core';

export class Bank {
  @McpTool() whoami(context: McpContext): string { return \`\${context.auth?.extra?.sub}: \${context.auth?.scopes}\`; }
  @McpTool() take(value: unknown): string { return 'taken'; }
  @McpTool() list(items: unknown[]): string { return 'listed'; }
  @McpTool() total(cents: number[]): string { return 'added'; }
  @McpTool() deposit(cents: number): string { return 'deposited'; }
  @McpTool() fill(bytes: number): string { return 'x'.repeat(bytes); }
  @McpTool() crash(pin: string): string { throw new Error('The vault is jammed.'); }
  @McpTool() decline(pin: string): string { throw new ToolError(\`\${pin} is the wrong PIN.\`); }
  @McpTool({ confirm: 'Close it?' }) shut(): string { return 'shut'; }
  @McpTool() async slow(ms: number): Promise<string> { console.error('slow began'); await sleep(ms); return 'finished'; }
  @McpTool({ timeoutMs: 100 }) hang(signal: AbortSignal): Promise<void> {
    return new Promise(() => signal.addEventListener('abort', () => console.error('hang aborted')));
  }
  @McpResource({ uri: 'bank://rates' }) rates(): string { return 'low'; }
  @McpResource({ uri: 'bank://archive' }) archive(): string { return 'x'.repeat(5 * 2 ** 20); }
  @McpPrompt() greet(who: 'ann' | 'bob'): string { return 'Hello'; }

  @McpTool({ scopes: ['pay'] }) pay(): string { return 'SECRET payment'; }
  @McpResource({ uri: 'bank://accounts/{id}', scopes: ['pay'] }) account(id: string): string { return 'SECRET balance'; }
  @McpResource({ uri: 'bank://vault', scopes: ['pay'] }) vault(): string { return 'SECRET gold'; }
  @McpPrompt({ scopes: ['pay'] }) audit(branch: string): string { return 'SECRET audit'; }
  @McpComplete({ prompt: 'bank_audit', argument: 'branch' }) branches(typed: string): string[] { return ['SECRET branch']; }
  @McpComplete({ uri: 'bank://accounts/{id}', argument: 'id' }) ids(typed: string): string[] { return ['SECRET id']; }
}`;

/** Builds the bank, and gives its project, with `open(options)` for an app of it in this process. */
export async function buildBank(files) {
  const bank = project({ 'src/bank.ts': SERVICE, ...files }, { under: join(root, 'test/production') });
  await bank.succeed(bank.cli('build', 'src/bank.ts', '--out', 'src/catalog.ts'));
  await bank.tsc();
  async function open(options) {
    const { default: catalog } = await import(pathToFileURL(join(bank.dir, 'dist/catalog.js')).href);
    const app = await createMcpApp({ catalog, ...options });
    onCleanup(app.close);
    return app;
  }
  return { ...bank, open };
}

/** Keeps what apps in this process log out of the test report. */
export function muteStderr() {
  before(() => void (process.stderr.write = () => true));
  after(() => delete process.stderr.write);
}

/** Listens with `server` on loopback, and gives its origin. */
export async function originOf(server) {
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onCleanup(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
