// Sends one server a long run of mixed calls, checks every answer, and compares its heap after the first tenth with its
// heap at the end. A hostile caller runs beside the second half of the calls.
// Usage, after `npm run build`: node bench/soak.js [--calls 200000] [--connections 64]
import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent } from 'node:http';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Worker } from 'node:worker_threads';
import { KINDS } from './soak/calls.js';

const MAX_GROWTH = 0.1;

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const options = { calls: { type: 'string', default: '200000' }, connections: { type: 'string', default: '64' } };
const { values } = parseArgs({ options });
const [calls, connections] = [Number(values.calls), Number(values.connections)];
if (![calls, connections].every((count) => Number.isInteger(count) && count > 0)) {
  console.error('--calls and --connections take whole numbers above 0.');
  process.exit(2);
}

const node = (...args) => execFileSync(process.execPath, args, { cwd: path('soak'), stdio: ['ignore', 2, 2] });
node(path('../packages/cli/bin/class2mcp.js'), 'build', 'service.ts', '--out', 'tmp/catalog.ts');
node(path('../node_modules/typescript/bin/tsc'));

const execArgv = ['--expose-gc', '--max-old-space-size=256'];
const server = fork(path('soak/server.js'), { execArgv, stdio: ['ignore', 'inherit', 'pipe', 'ipc'] });
let logTail = '';
server.stderr.on('data', (chunk) => (logTail = (logTail + chunk).slice(-4000)));
server.on('close', (code, signal) => {
  console.error(`The server ended with ${code ?? signal}.\n${logTail}`);
  process.exit(1);
});
const [{ url }] = await once(server, 'message');

const mix = Object.entries(KINDS).flatMap(([kind, { share }]) => Array(share).fill(kind));
const agents = Array.from({ length: connections }, () => new Agent({ keepAlive: true, maxSockets: 1 }));
const sent = Object.fromEntries(Object.keys(KINDS).map((kind) => [kind, 0]));
const faults = [];
let next = 0;

async function sendUpTo(end, agent) {
  while (next < end) {
    const number = next++;
    // 37 is coprime to 100, so the kinds interleave and each hundred calls hold the exact shares.
    const kind = mix[(number * 37) % mix.length];
    const call = { url, agent, number, tag: `call_${number}_`, modern: Math.floor(number / mix.length) % 2 === 0 };
    sent[kind]++;
    await KINDS[kind].run(call).catch((error) => faults.push(`Call ${number} (${kind}): ${error.message}`));
  }
}

const sendAll = (end) => Promise.all(agents.map((agent) => sendUpTo(end, agent)));

async function measure() {
  server.send('measure');
  return (await once(server, 'message'))[0];
}

const started = performance.now();
await sendAll(Math.ceil(calls / 10));
const early = await measure();
await sendAll(Math.ceil(calls / 2));
const hostile = new Worker(path('soak/hostile.js'), { workerData: { url } });
await sendAll(calls);
hostile.postMessage('stop');
const [abuses] = await once(hostile, 'message');
// Node stops reading a connection that is flooded with requests, and so misses its reset. The server then closes it
// when its answers have not been read for 30 s.
const patience = performance.now() + 45_000;
while ((await measure()).tally.stillWaiting > 0 && performance.now() < patience);
const { heap, tally } = await measure();
const growth = heap / early.heap - 1;
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(2)} MiB`;

console.table(sent);
console.log('Connections of the hostile caller, who read nothing:');
console.table(abuses);
console.log(`${calls} calls from ${connections} connections in ${Math.round((performance.now() - started) / 1000)} s`);
console.log(`Wrong answers: ${faults.length}`);
console.log(`Calls cut off while running: ${tally.waited}, of which never aborted: ${tally.stillWaiting}`);
console.log(
  `Heap: ${megabytes(early.heap)} after a tenth, ${megabytes(heap)} at the end (${(growth * 100).toFixed(1)}%)`,
);

if (tally.summed !== sent.good) faults.unshift(`The method ran ${tally.summed} times for ${sent.good} good calls.`);
if (tally.stillWaiting > 0) faults.unshift('Some calls outlived their callers.');
if (Math.abs(growth) > MAX_GROWTH) faults.unshift(`The heap changed by more than ${MAX_GROWTH * 100}%.`);
for (const fault of faults.slice(0, 10)) console.error(fault);
process.exit(faults.length > 0 ? 1 : 0);
