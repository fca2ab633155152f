import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createBridge } from '@class2mcp/bridge';
import { onCleanup, until } from '../support/lifetime.js';
import { project, projectAt } from '../support/project.js';

export const here = fileURLToPath(new URL('.', import.meta.url));
export const UNRULY = join(here, 'fixtures/unruly-server.js');
export const CURRENT = join(here, 'fixtures/current-server.js');
export const published = (name) => join(here, 'node_modules/@modelcontextprotocol', name, 'dist/index.js');

export const node = (...args) => ({ command: process.execPath, args });
export const unruly = (options = {}, ...args) => node(UNRULY, JSON.stringify(options), ...args);
export const tool = (name, properties = {}, more = {}) => ({
  name,
  inputSchema: { type: 'object', properties, ...more },
});

/** Starts a server that prints its URL. `stop` kills it, and `port` lets another take its place. */
export async function listening(...args) {
  const { url, child } = await projectAt(here).listen(...args);
  const stop = () => child.kill('SIGKILL') && once(child, 'exit');
  return { url, port: Number(new URL(url).port), stop };
}

export const unrulyHttp = (options = {}) => listening(UNRULY, JSON.stringify({ port: 0, ...options }));

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A bridge that retries quickly, with the states that each server has passed through since it was ready. */
export async function open(mcpServers, lifecycle, options) {
  const quick = { backoffMs: 20, maxBackoffMs: 100, maxReconnects: Infinity, ...lifecycle };
  const bridge = await createBridge({ mcpServers, lifecycle: quick, ...options });
  onCleanup(() => bridge.close());
  const seen = [];
  bridge.on('state', (event) => seen.push(event));
  const states = (id) => seen.filter(({ name }) => name === id).map(({ to }) => to);
  const run = (serviceName, toolName, args, more) =>
    bridge.execute({ serviceName, toolName, args, raiseOnError: false, ...more });
  return {
    bridge,
    states,
    run,
    ask: async (id, name, args) => JSON.parse((await run(id, name, args, { raiseOnError: true })).text),
    reaches: (id, state) =>
      until(
        () => bridge.health(id).status === state,
        () => `${state}: ${bridge.health(id).message}`,
      ),
    metadata: (id) => bridge.service(id).service.stateMetadata,
    toolNames: (id) => bridge.tools(id).tools.map(({ name }) => name),
  };
}

/** A file for a server to note its starts and calls in. */
export function journal() {
  const { dir } = project({});
  const log = join(dir, 'log');
  const lines = (start) =>
    existsSync(log)
      ? readFileSync(log, 'utf8')
          .split('\n')
          .filter((line) => line.startsWith(start))
      : [];
  return { dir, log, lines, pids: () => lines('start').map((line) => Number(line.split(' ')[1])) };
}

/** A dead orphan that nothing has reaped still takes signals, so this reads its state. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    if (process.platform === 'linux') return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
    return !String(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)]).stdout).startsWith('Z');
  } catch {
    return false;
  }
}

export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error('It did not reject.')),
    (error) => error,
  );
