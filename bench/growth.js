// What each kind of input costs at one and at ten times its size. Exits 1 if one that is taken grows faster than n log n.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { createMcpApp } from '@class2mcp/core';
import { ROOT } from './driver/paths.js';

const RUNS = 3;
/** n log n is 13 times as much at these sizes, and n² is 100 times. The rest is room for the garbage collector. */
const MOST_GROWTH = 25;
/** A time below this is mostly the call itself, and the clock. */
const LEAST_MS = 1;

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const unionOf = (make) => many(100, make).join(' | ');

const DECLARATIONS = `import { McpTool } from '@class2mcp/core';
import { ArrayUnique, IsCreditCard, IsEmail, IsInt, IsOptional, Length, Matches, MaxLength } from 'class-validator';
import { z } from 'zod';
export class Line { @Length(2, 12) sku!: string; @IsInt() quantity!: number; @IsOptional() @IsCreditCard() card?: string; }
export class Picks { @ArrayUnique() ids!: number[]; }
export class Contact { @IsEmail() email!: string; }
export class Label { @MaxLength(20) @Matches(/^([a-z]+-?)+$/) slug!: string; }
export class Slug { @Matches(/^([a-z]+-?)+$/) slug!: string; }
interface Row { sku: string; quantity: number }
interface Part { name: string; parts: Part[] }
type Tagged = ${unionOf((at) => `{ kind: 'k${at}'; size: number }`)};
type Untagged = ${unionOf((at) => `{ key${at}: number }`)};
const rows = (length: number): Row[] => Array.from({ length }, (_, quantity) => ({ sku: 'mug', quantity }));
const doubled = (levels: number): Part =>
  Array.from({ length: levels }).reduce<Part>((part) => ({ name: 'pair', parts: [part, part] }), { name: 'bolt', parts: [] });`;

const row = (quantity) => ({ sku: 'mug', quantity });
const ZOD = 'input: z.object({ value: z.array(z.object({ sku: z.string(), quantity: z.number() })) })';

/** For each kind: the parameter's type, its smaller size, and its value at a size. */
const KINDS = {
  'Plain objects': { type: 'Row[]', size: 5000, make: (n) => many(n, row) },
  'Plain objects, all wrong': { type: 'Row[]', size: 5000, make: (n) => many(n, () => row('x')) },
  'Keys of a record': {
    type: 'Record<string, number>',
    size: 5000,
    make: (n) => Object.fromEntries(many(n, (at) => [`k${at}`, at])),
  },
  Dates: { type: 'Date[]', size: 2000, make: (n) => many(n, () => '2026-01-31T09:30:00Z') },
  DTOs: { type: 'Line[]', size: 1000, make: (n) => many(n, row) },
  'DTOs, all wrong': { type: 'Line[]', size: 1000, make: (n) => many(n, () => ({ ...row(1), card: '1' })) },
  'Numbers under @ArrayUnique': { type: 'Picks', size: 20_000, make: (n) => ({ ids: many(n, (at) => at) }) },
  'Objects under a zod schema': { type: 'unknown', tool: ZOD, size: 5000, make: (n) => many(n, row) },
  'Objects sent as JSON text': { type: 'Row[]', size: 2000, make: (n) => JSON.stringify(many(n, row)) },
  'Repairs in a tagged union of 100': {
    type: 'Tagged[]',
    size: 2000,
    make: (n) => many(n, () => ({ kind: 'k99', size: '1' })),
  },
  'Repairs in an untagged union of 100': {
    type: 'Untagged[]',
    size: 200,
    make: (n) => many(n, () => ({ key99: '1' })),
  },
  'Characters for a template type': {
    type: '`${string}/${string}/${string}.json`',
    size: 100_000,
    make: (n) => '/'.repeat(n),
  },
  'Characters under @IsEmail': { type: 'Contact', size: 100_000, make: (n) => ({ email: `a@${'a.'.repeat(n / 2)}` }) },
  'Characters past @MaxLength, under a slow pattern': {
    type: 'Label',
    size: 100_000,
    make: (n) => ({ slug: `${'a'.repeat(n)}!` }),
  },
  'Characters under a slow pattern alone': {
    type: 'Slug',
    size: 10,
    runs: 1,
    make: (n) => ({ slug: `${'a'.repeat(n)}!` }),
  },
  'Rows of a result': { type: 'number', returns: 'rows(value)', size: 5000, make: (n) => n },
  'Levels of a result that doubles with each': { type: 'number', returns: 'doubled(value)', size: 10, make: (n) => n },
};

mkdirSync(join(ROOT, 'tmp'), { recursive: true });
const dir = mkdtempSync(join(ROOT, 'tmp', 'bench-growth-'));
process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
const methods = Object.values(KINDS).map(
  ({ type, tool, returns = "'taken'" }, at) =>
    `@McpTool({ name: 't${at}', ${tool ?? ''} }) m${at}(value: ${type}${tool ? '' : ', _?: 0'}) { return ${returns}; }`,
);
const compilerOptions = { target: 'es2022', module: 'nodenext', strict: true, experimentalDecorators: true };
writeFileSync(join(dir, 'package.json'), '{ "name": "bench", "version": "1.0.0", "type": "module" }');
writeFileSync(join(dir, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
writeFileSync(join(dir, 'tools.ts'), `${DECLARATIONS}\nexport class Kinds {\n${methods.join('\n')}\n}`);

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc');
const app = await createMcpApp({ scan: [join(dir, 'tools.ts')], tsconfig: join(dir, 'tsconfig.json') });

/** The least CPU time of several calls. */
async function measure(name, value, runs) {
  let [least, refused] = [Infinity, false];
  for (let run = 0; run < runs; run++) {
    collect();
    const before = process.cpuUsage();
    refused = Boolean((await app.call(name, { value })).isError);
    const { user, system } = process.cpuUsage(before);
    least = Math.min(least, (user + system) / 1000);
  }
  return { ms: Number(least.toFixed(1)), refused };
}

const table = {};
for (const [at, [kind, { size, make, runs = RUNS }]] of Object.entries(KINDS).entries()) {
  await measure(`t${at}`, make(size), 1);
  const large = await measure(`t${at}`, make(10 * size), runs);
  const small = await measure(`t${at}`, make(size), runs);
  const growth = Number((large.ms / Math.max(small.ms, LEAST_MS)).toFixed(1));
  const outcome = large.refused ? 'refused' : 'taken';
  table[kind] = { n: size, 'CPU ms at n': small.ms, 'at 10n': large.ms, growth, '10n is': outcome };
  if (growth > MOST_GROWTH && !large.refused) process.exitCode = 1;
}
await app.close();

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
console.table(table);
