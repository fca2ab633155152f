import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { onCleanup } from '../support/lifetime.js';
import { command, projectAt, root, userTsc } from '../support/project.js';

// The examples with routes are compared in test/routes, and the cluster only ever runs from a catalog.
const EXAMPLES = {
  orders: {
    calls: [
      ['order_list', { customerId: 'c1', limit: '1' }],
      ['order_place', { customerId: 'c', lines: [{ sku: 'mug' }] }],
      ['order_get', { id: 9 }],
    ],
  },
  warehouse: {
    prepare: ['run', 'prestart'],
    calls: [
      ['shelf_count', { sku: 'WH-1' }],
      ['shelf_count', { sku: 'MC-1' }],
    ],
  },
  everything: {
    options: { legacySessions: true },
    calls: [
      ['test_simple_text', {}],
      ['test_multiple_content_types', {}],
      ['test_error_handling', {}],
    ],
  },
  assistant: {
    paths: ['src/calendar.service.ts'],
    calls: [['calendar_days_between', { from: '2026-01-01', to: '2026-02-01' }]],
  },
};

async function observe({ client, tools, call }, calls) {
  const { prompts, resources } = client.getServerCapabilities();
  return {
    server: [client.getServerVersion(), client.getInstructions()],
    tools,
    prompts: prompts && (await client.listPrompts()),
    resources: resources && [await client.listResources(), await client.listResourceTemplates()],
    results: await Promise.all(calls.map(([name, args]) => call(name, args))),
  };
}

describe('an example started from its built catalog', () => {
  for (const [name, { paths = [], options, prepare, calls }] of Object.entries(EXAMPLES)) {
    it(`lists and answers as ${name} does from source`, async () => {
      const example = projectAt(join(root, 'examples', name));
      onCleanup(() => rmSync(join(example.dir, 'tmp'), { recursive: true, force: true }));
      if (prepare) await example.succeed(example.exec('npm', prepare));
      example.write({
        'tmp/main.ts': `import { createMcpApp } from '@class2mcp/core';
import catalog from './catalog.js';
await (await createMcpApp({ ...${JSON.stringify({ ...options })}, catalog })).serveStdio();`,
        'tmp/tsconfig.json': {
          extends: '../tsconfig.json',
          include: ['main.ts'],
          compilerOptions: { rootDir: '..', outDir: 'dist', noEmit: false },
        },
      });
      await example.succeed(example.cli('build', ...paths, '--out', 'tmp/catalog.ts'));
      await example.succeed(example.node(userTsc, '-p', 'tmp'));
      const fromSource = await observe(await example.stdio([command, 'serve', ...paths]), calls);
      expect(await observe(await example.stdio(['tmp/dist/tmp/main.js']), calls)).to.deep.equal(fromSource);
    });
  }
});
