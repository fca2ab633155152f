// How a call grows with the number of DTOs in it, and a schema with the number of entities behind it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createMcpApp } from '@class2mcp/core';
import { CLI, ROOT } from './driver/paths.js';

const RUNS = 7;
const range = (length) => Array.from({ length }, (_, index) => index);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
globalThis.liveHeap = () => (collect(), process.memoryUsage().heapUsed);

mkdirSync(join(ROOT, 'tmp'), { recursive: true });
const dir = mkdtempSync(join(ROOT, 'tmp', 'bench-types-'));
process.on('exit', () => rmSync(dir, { recursive: true, force: true }));

function write(name, source) {
  const folder = join(dir, name);
  const compilerOptions = { target: 'es2022', module: 'nodenext', strict: true, experimentalDecorators: true };
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "name": "bench", "version": "1.0.0", "type": "module" }');
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  writeFileSync(join(folder, 'tools.ts'), `import { McpTool } from '@class2mcp/core';\n${source}`);
  return folder;
}

async function calls() {
  const folder = write(
    'calls',
    `import { IsInt, Length, Min } from 'class-validator';
export class Line { @Length(2, 12) sku!: string; @IsInt() @Min(1) quantity!: number; due!: Date; }
export class Lines {
  @McpTool({ name: 'dtos' }) dtos(lines: Line[]): Line[] { return lines; }
  @McpTool({ name: 'plain' }) plain(lines: { sku: string; quantity: number; due: string }[]) { return lines; }
  @McpTool({ name: 'heap' }) heap(lines: Line[]): number { return (globalThis as any).liveHeap() + 0 * lines.length; }
}`,
  );
  const app = await createMcpApp({ scan: [join(folder, 'tools.ts')], tsconfig: join(folder, 'tsconfig.json') });
  const call = async (name, lines) => {
    const result = await app.call(name, { lines });
    if (result.isError) throw new Error(result.content[0].text);
    return result.structuredContent;
  };
  const cpuMs = async (name, lines) => {
    collect();
    const before = process.cpuUsage();
    await call(name, lines);
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  };
  const linesOf = (count) =>
    range(count).map((at) => ({ sku: `sku-${at}`, quantity: at + 1, due: '2026-01-31T09:30:00Z' }));
  for (const name of ['dtos', 'plain', 'heap', 'dtos', 'plain']) await call(name, linesOf(20_000));
  const rows = [];
  for (const count of [2000, 20_000]) {
    const lines = linesOf(count);
    const row = { items: count };
    for (const name of ['dtos', 'plain']) {
      const times = [];
      for (const _ of range(RUNS)) times.push(await cpuMs(name, lines));
      row[`${name}, CPU ms`] = Number(median(times).toFixed(1));
    }
    // In a later turn, by when nothing holds the last call's result.
    await setImmediate();
    const idle = await call('heap', []);
    row['live heap in the method, MB'] = Number((((await call('heap', lines)) - idle) / 1e6).toFixed(1));
    rows.push(row);
  }
  await app.close();
  return rows;
}

function graph(entities, references) {
  const classes = range(entities).map((at) => {
    const fields = range(references).map((step) => `to${step}?: E${(at + step + 1) % entities};`);
    return `export class E${at} { id!: number; ${fields.join(' ')} }`;
  });
  const tool = 'export class Graph { @McpTool() save(entity: E0): E0 { return entity; } }';
  const cwd = write(`graph-${entities}-${references}`, [...classes, tool].join('\n'));
  const start = performance.now();
  const listed = execFileSync(process.execPath, [CLI, 'list', 'tools.ts', '--json'], { cwd, maxBuffer: 2 ** 28 });
  const seconds = Number(((performance.now() - start) / 1000).toFixed(1));
  const bytes = JSON.stringify(JSON.parse(listed).tools[0].inputSchema).length;
  const total = entities * references;
  return {
    entities,
    references: total,
    'list, s': seconds,
    'input schema, bytes': bytes,
    'per reference': Math.round(bytes / total),
  };
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
console.table(await calls());
console.table([graph(20, 5), graph(200, 5), graph(200, 199)]);
