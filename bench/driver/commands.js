import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { sourceProject } from '../project/generate.js';
import { CLI, fromBench, ROOT, TSC_5_9 } from './paths.js';
import { runNode } from './process-tree.js';
import { interleave } from './rounds.js';
import { checkList } from './work.js';

const cacheOf = (folder) => join(folder, 'node_modules/.cache/class2mcp');

async function list(folder, { tools }) {
  const { output, ...figures } = await runNode([CLI, 'list', 'src', '--json'], folder);
  const listed = JSON.parse(output).tools;
  if (tools) checkList(listed, tools);
  else assert.ok(listed.length > 0, 'The example lists no tools.');
  return figures;
}

async function firstList(folder, project) {
  rmSync(cacheOf(folder), { recursive: true, force: true });
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  const figures = await list(folder, project);
  assert.ok(existsSync(cacheOf(folder)), 'The first run wrote no cache.');
  return figures;
}

const COMMANDS = {
  firstList,
  async secondList(folder, project) {
    if (!existsSync(cacheOf(folder))) await firstList(folder, project);
    return list(folder, project);
  },
  async tsc(folder) {
    const { wall, memory } = await runNode([TSC_5_9, '--noEmit'], folder);
    return { wall, memory };
  },
  discovery: async (folder) => ({
    wall: Number((await runNode([fromBench('driver/time-discovery.js')], folder)).output),
  }),
};

function folderOf(project) {
  if (!project.example) return sourceProject(project);
  execFileSync(process.execPath, [join(ROOT, 'scripts/install.js'), project.example], { stdio: ['ignore', 2, 2] });
  return join(ROOT, project.example);
}

/** The elapsed time of whole commands. */
export function measureCommands(row, effort) {
  const entrants = row.entries.map((entry) => ({ ...entry, folder: folderOf(entry.project) }));
  return interleave(entrants, effort.rounds, ({ command, folder, project }) => COMMANDS[command](folder, project));
}
