import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { program } from './program.js';

// Long enough for a call that nginx has already given to the node to arrive there.
const DRAIN_MS = 1000;

export function nginxProgram(dir, port, nodes, log) {
  const ports = { port, ...Object.fromEntries(nodes.map((node) => [node.name, node.port])) };
  const template = readFileSync(new URL('../nginx.conf', import.meta.url), 'utf8');
  const config = join(dir, 'nginx.conf');
  writeFileSync(
    config,
    template.replaceAll(/\{\{(\w+)\}\}/g, (_, name) => ports[name]),
  );
  // Started by root, its workers would become "nobody", who cannot enter `dir`.
  const globals = `daemon off;${process.getuid() === 0 ? ' user root;' : ''}`;
  const args = ['-p', dir, '-c', config, '-e', 'stderr', '-g', globals];

  /** Sends `node` no new call while `work` runs. */
  async function without(node, work) {
    const flag = join(dir, `${node.name}.draining`);
    writeFileSync(flag, '');
    await sleep(DRAIN_MS);
    await work();
    rmSync(flag);
  }

  return { ...program({ name: 'nginx', command: 'nginx', args, port, log }), without };
}
