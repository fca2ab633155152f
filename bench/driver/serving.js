import { bundle } from '../project/bundle.js';
import { builtProject } from '../project/generate.js';
import { connectTo, MODERN } from './client.js';
import { startContestant } from './contestant.js';
import { startIssuer } from './issuer.js';
import { interleave, megabytes } from './rounds.js';
import { OURS } from './targets.js';
import { checkRefusals, lists } from './work.js';

/** Keeps `inFlight` operations going for that long, and resolves to how many were done. */
async function load(entrant, { inFlight = 16 }, milliseconds) {
  const [first, end] = [entrant.done, performance.now() + milliseconds];
  const caller = async () => {
    do await entrant.work.run(entrant.client, entrant.done++, entrant.tools);
    while (performance.now() < end);
  };
  await Promise.all(Array.from({ length: inFlight }, caller));
  return entrant.done - first;
}

/** By the server's CPU time, so that a busy machine leaves it no colder. */
async function warmUp(entrant, row, milliseconds) {
  const used = async () => (await entrant.contestant.usage()).cpuMicroseconds / 1000;
  const end = (await used()) + milliseconds;
  while ((await used()) < end) await load(entrant, row, 200);
}

const projectOf = (tools, { extras, controller }) => builtProject({ tools, extras, controller });

async function enter({ label, server, tools, work: own, signsIn, options: more }, row, effort) {
  const { transport, version } = row;
  const work = own ?? row.work;
  const profile = effort.profile && server.startsWith(OURS) && `${row.id}-${label.replaceAll(/\W+/g, '-')}`;
  const { auth, token } = signsIn ? await startIssuer() : {};
  const options = { ...more, auth };
  const contestant = await startContestant(server, projectOf(tools, row), { transport, profile, options });
  const client = await connectTo(contestant, version, server === 'floor' ? { handshake: false } : { token });
  if (server !== 'floor') await checkRefusals(client, work);
  const entrant = { label, tools, work, contestant, client, done: 0 };
  await warmUp(entrant, row, effort.warmUpMs);
  client.rest();
  return entrant;
}

/** The CPU time of one operation, in servers that are warm. */
export async function measureServing(row, effort) {
  for (const { tools } of row.entries) projectOf(tools, row);
  const entrants = await Promise.all(row.entries.map((entry) => enter(entry, row, effort)));
  const figures = await interleave(entrants, effort.rounds, async (entrant) => {
    // Opens the connections, and refills the processor's caches after the others' turns.
    await load(entrant, row, effort.roundMs / 10);
    const before = await entrant.contestant.usage();
    const operations = await load(entrant, row, effort.roundMs);
    const { cpuMicroseconds, residentBytes } = await entrant.contestant.usage();
    entrant.client.rest();
    return { cpu: (cpuMicroseconds - before.cpuMicroseconds) / operations, memory: megabytes(residentBytes) };
  });
  for (const { contestant } of entrants) await contestant.stop();
  return figures;
}

/** From the start of a new process to its answer to `tools/list`. */
export function measureStart(row, effort) {
  const entrants = row.entries.map((entry) => {
    const project = builtProject({ tools: entry.tools });
    return { ...entry, project, file: row.bundled ? bundle(entry.server, project) : undefined };
  });
  return interleave(entrants, effort.rounds, async ({ server, tools, project, file }) => {
    const profile = effort.profile && server === 'class2mcp' && row.id;
    const started = performance.now();
    const contestant = await startContestant(server, project, { transport: 'stdio', profile, file });
    const client = await connectTo(contestant, MODERN);
    await lists.run(client, 0, tools);
    const wall = (performance.now() - started) * 1000;
    const { cpuMicroseconds, residentBytes } = await contestant.usage();
    await checkRefusals(client, lists);
    await contestant.stop();
    return { cpu: cpuMicroseconds, wall, memory: megabytes(residentBytes) };
  });
}
