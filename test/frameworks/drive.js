// Runs in a fixture's folder. For each of its applications, runs `testFramework`, renames each private member in turn,
// and then serves both REST and MCP. It prints what it found as one line of JSON.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { testFramework } from '@class2mcp/core/testing';
import { loadProject } from '@class2mcp/core/internal/describe';
import { openTarget } from '../../packages/core/dist/call/routes/target.js';
import { startApp } from '../../packages/core/dist/start-app.js';
import { renamed } from './rename.js';

const options = JSON.parse(process.argv[2]);
const warnings = [];
const onWarning = ({ subject, code }) => warnings.push(`${subject} ${code}`);
const project = await loadProject({ scan: ['src'], expose: 'routes', ...options }, { onWarning });
const { applications } = globalThis;

const found = {};
for (const [name, make] of Object.entries(applications)) {
  const { app, listener, privates = () => ({}), skip, prefix } = await make();
  const checks = await testFramework({ scan: ['src/sample.ts'], routes: { app, prefix }, skip }).catch(String);
  const refusals = {};
  for (const [member, holders] of Object.entries(privates())) {
    refusals[member] = await renamed(holders, member, async () => {
      const target = await openTarget(project.catalog, { app });
      target.table();
      for (const { runtime } of target.runtimes) runtime.container?.(Object);
    });
  }
  const rest = createServer(listener()).listen(0, '127.0.0.1');
  await once(rest, 'listening');
  const served = { ...project.options, routes: { app, prefix, forwardHeaders: ['authorization'] } };
  const { url } = await (await startApp({ ...project, options: served })).listen({ port: 0 });
  found[name] = { checks, refusals, warnings, url: String(url), origin: `http://127.0.0.1:${rest.address().port}` };
}
console.error(`FOUND ${JSON.stringify(found)}`);
