// npm run bench -- tooling [reload] [search] [page]
import { cpus, loadavg } from 'node:os';
import { mochaHooks } from '../test/support/lifetime.js';

const PARTS = ['reload', 'search', 'page'];
const asked = process.argv.slice(2);
if (!asked.every((part) => PARTS.includes(part))) {
  console.error(`The parts are ${PARTS.join(', ')}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const part of asked.length > 0 ? asked : PARTS) {
  try {
    const { measure } = await import(`./tooling/${part}.js`);
    const rows = await measure();
    console.log(`\n${part} (load average ${loadavg()[0].toFixed(1)})`);
    for (const [label, figure] of Object.entries(rows)) console.log(`  ${label.padEnd(44)}${figure}`);
  } finally {
    await mochaHooks.afterAll();
  }
}
process.exit();
