import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nginxProgram } from './nginx.js';
import { freePort, program } from './program.js';
import { redisProgram } from './redis.js';

const SERVER = fileURLToPath(new URL('../dist/server.js', import.meta.url));

const urlOf = ({ port }) => `http://127.0.0.1:${port}/mcp`;

async function nodeProgram(name, shared, log) {
  const port = await freePort();
  const env = { ...shared, NODE_NAME: name, PORT: String(port) };
  return { ...program({ name, command: process.execPath, args: [SERVER], env, port, log }), url: urlOf({ port }) };
}

/** Redis, three nodes and nginx, on loopback and in a temporary folder. `stop` also tidies up after a failed `start`. */
export async function createCluster({ port, callsPerMinute = 600, log } = {}) {
  const dir = mkdtempSync(join(tmpdir(), 'class2mcp-cluster-'));
  const journal = join(dir, 'journal.jsonl');
  writeFileSync(journal, '');
  const redis = await redisProgram(dir, log);
  const shared = {
    JOURNAL: journal,
    REDIS_URL: redis.url,
    STATE_KEY: randomBytes(32).toString('hex'),
    CALLS_PER_MINUTE: String(callsPerMinute),
  };
  const nodes = await Promise.all(['node1', 'node2', 'node3'].map((name) => nodeProgram(name, shared, log)));
  const nginx = nginxProgram(dir, port || (await freePort()), nodes, log);

  async function start() {
    await redis.start();
    await Promise.all(nodes.map((node) => node.start()));
    await nginx.start();
  }

  /** Replaces the nodes one at a time. Each finishes its calls and tasks first. */
  async function restartNodes() {
    for (const node of nodes) {
      await nginx.without(node, async () => {
        log?.(node.name, `Ended with ${await node.stop()}.\n`);
        await node.start();
      });
    }
  }

  async function stop() {
    await Promise.all(nodes.map((node) => node.stop()));
    await Promise.all([nginx.stop(), redis.stop()]);
    rmSync(dir, { recursive: true, force: true });
  }

  return { url: urlOf(nginx), journal, redis, nodes, start, restartNodes, stop };
}
