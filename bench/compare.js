// Measures class2mcp beside its peers. docs/reference/performance.md gives the method and the options.
import { parseArgs } from 'node:util';
import { ROWS } from './driver/rows.js';
import { rowText } from './report/figures.js';
import { writePage } from './report/page.js';
import { record } from './report/record.js';

const FULL = { warmUpMs: 4000, rounds: 7, roundMs: 400 };
const QUICK = { warmUpMs: 1500, rounds: 3, roundMs: 300 };

function refuse(message) {
  console.error(`${message}\nUsage: npm run bench -- [--rows ID,ID] [--quick] [--profile] [--write]`);
  process.exit(2);
}

function readOptions() {
  const flag = { type: 'boolean' };
  try {
    return parseArgs({ options: { rows: { type: 'string' }, quick: flag, profile: flag, write: flag } }).values;
  } catch (error) {
    return refuse(error.message);
  }
}

const { rows, quick, profile, write } = readOptions();
const known = ROWS.map(({ id }) => id);
const chosen = rows?.split(',') ?? known;
const unknown = chosen.find((id) => !known.includes(id));
if (unknown !== undefined) refuse(`There is no row "${unknown}". The rows are ${known.join(', ')}.`);
if (write && (quick || profile)) refuse('The page takes only full measurements: leave out --quick and --profile.');

console.log(`${'CPU time'.padStart(36)}${'Elapsed'.padStart(10)}${'Memory'.padStart(10)}`);
for (const row of ROWS.filter(({ id }) => chosen.includes(id))) {
  const figures = await row.measure(row, { ...(quick ? QUICK : FULL), profile });
  console.log(rowText(row, figures));
  if (write) writePage(record(row, figures));
}
