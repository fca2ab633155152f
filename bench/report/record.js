import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { fromBench } from '../driver/paths.js';
import { ROWS } from '../driver/rows.js';

const FILE = fromBench('report/figures.json');

/** Stores a row's figures, so that one row can be measured again without the others. Returns all the stored rows. */
export function record({ id }, figures) {
  const stored = existsSync(FILE) ? JSON.parse(readFileSync(FILE, 'utf8')) : {};
  const hardware = `${cpus().length} cores of ${cpus()[0].model} (${process.platform} ${process.arch})`;
  stored[id] = { machine: `${hardware} with Node ${process.versions.node}`, load: Math.round(loadavg()[0]), figures };
  writeFileSync(FILE, `${JSON.stringify(stored, undefined, 2)}\n`);
  return ROWS.filter((row) => stored[row.id]).map((row) => ({ row, ...stored[row.id] }));
}
