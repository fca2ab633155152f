// Measures the bridge: `npm run bench -- bridge [calls] [many] [reconnects]`. It exits 1 if a figure misses its bound.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpus, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createBridge } from '@class2mcp/bridge';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const SERVER = fileURLToPath(new URL('bridge/server.js', import.meta.url));
const ARGS = { customer: 'c1', status: 'open', limit: 20, tags: ['gift', 'rush'] };
// Many short rounds in turn, so that a change in the machine's load falls on all sides alike.
const ROUNDS = 200;

const stdio = (...args) => ({ command: process.execPath, args: [SERVER, ...args.map(String)] });
const mean = (numbers) => numbers.reduce((sum, number) => sum + number) / numbers.length;

function report(line, holds = true) {
  console.log(`${line}${holds ? '' : '  MISSED'}`);
  if (!holds) process.exitCode = 1;
}

/** This process's CPU for one call, in microseconds. */
async function cpuOf(call, times) {
  const before = process.cpuUsage();
  for (let n = 0; n < times; n++) {
    if (!(await call()).content[0].text.includes('rush')) throw new Error('A call failed.');
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / times;
}

async function compare(label, config, transport, times) {
  const bridge = await createBridge({ mcpServers: { shop: config } });
  const client = new Client({ name: 'bare', version: '1' });
  await client.connect(transport);
  await client.listTools();
  const request = { serviceName: 'shop', toolName: 'tool_0', args: ARGS };
  const sides = {
    bare: () => client.callTool({ name: 'tool_0', arguments: ARGS }),
    execute: async () => (await bridge.execute(request)).result,
    executeByName: async () => (await bridge.executeByName('mcp__shop__tool_0', ARGS)).result,
  };
  const costs = { bare: [], execute: [], executeByName: [] };
  const names = Object.keys(sides);
  for (const name of names) await cpuOf(sides[name], 30 * times);
  for (let round = 0; round < ROUNDS; round++) {
    const order = [...names.slice(round % 3), ...names.slice(0, round % 3)];
    // Each side follows each other one equally often, since it pays for collecting that one's garbage.
    for (const name of round % 2 ? order : order.toReversed()) costs[name].push(await cpuOf(sides[name], times));
  }
  report(`${label}: the bare client takes ${mean(costs.bare).toFixed(0)} µs of CPU a call`);
  for (const name of names.slice(1)) {
    const ratio = mean(costs[name]) / mean(costs.bare);
    report(`${label}: ${name} takes ${mean(costs[name]).toFixed(0)} µs, ${ratio.toFixed(2)} times that`, ratio <= 1.15);
  }
  await Promise.all([bridge.close(), client.close()]);
}

async function calls() {
  await compare('stdio', stdio(10), new StdioClientTransport(stdio(10)), 100);
  const server = spawn(process.execPath, [SERVER, '10', 'http']);
  const url = String(await once(server.stdout, 'data')).trim();
  // The bare client's requests share one signal, and Node warns of each listener on it past 1,500.
  process.removeAllListeners('warning');
  await compare('HTTP', { url }, new StreamableHTTPClientTransport(new URL(url)), 15);
  server.kill();
}

async function timed(work) {
  const began = performance.now();
  const value = await work();
  return [performance.now() - began, value];
}

async function many() {
  const mcpServers = Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`s${n}`, stdio(100, 1000)]));
  const [readyMs, bridge] = await timed(() => createBridge({ mcpServers, lifecycle: { readyMs: 120_000 } }));
  const { totalTools } = bridge.tools();
  const line = `50 servers that each wait 1 s to start: ${totalTools} tools after ${(readyMs / 1000).toFixed(1)} s`;
  report(line, totalTools === 5000 && readyMs < 50_000);
  const [firstMs, first] = await timed(() => bridge.functions('anthropic'));
  const [againMs, again] = await timed(() => Array.from({ length: 1000 }, () => bridge.functions('anthropic')));
  const isCached = again.every((list) => list === first);
  report(`functions(): ${firstMs.toFixed(0)} ms at first, then ${againMs.toFixed(1)} µs`, isCached);
  const answers = await Promise.all(first.map(({ name }) => bridge.executeByName(name, ARGS)));
  const answered = answers.filter(({ success }) => success).length;
  report(`One call to each tool, all at once: ${answered} succeeded`, answered === 5000);
  report(`close(): ${(await timed(bridge.close))[0].toFixed(0)} ms`);
}

async function reconnects() {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const lifecycle = { backoffMs: 0, timeoutMs: 60_000 };
  const bridge = await createBridge({ mcpServers: { shop: stdio(20) }, lifecycle });
  const heaps = new Map();
  for (let round = 1; round <= 1000; round++) {
    await bridge.executeByName('mcp__shop__tool_0', { customer: 'crash' });
    if (!(await bridge.executeByName('mcp__shop__tool_0', ARGS)).success) throw new Error('It did not reconnect.');
    if (round % 200 > 0) continue;
    // Compiled schemas are forgotten a turn after they are collected.
    for (let pass = 0; pass < 3; pass++) await sleep(100).then(() => collect());
    heaps.set(round, process.memoryUsage().heapUsed / 2 ** 20);
  }
  const steps = [...heaps].map(([round, heap]) => `${heap.toFixed(1)} MiB at ${round}`).join(', ');
  report(`Heap over 1,000 crashes and reconnections: ${steps}`, heaps.get(1000) - heaps.get(200) < 1);
  await bridge.close();
}

const parts = { calls, many, reconnects };
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
if (!chosen.every((name) => Object.hasOwn(parts, name)))
  throw new Error(`Choose from ${Object.keys(parts).join(', ')}.`);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
for (const name of chosen) await parts[name]();
