import { deepEqual, equal, rejects } from 'node:assert/strict';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { it } from 'node:test';
import { createMcpApp } from '@class2mcp/core';
import { testFramework } from '@class2mcp/core/testing';
import { createApp } from '@foal/core';
import { AppController, SampleController, Statistics } from './sample.js';

const app = () => createApp(AppController);

await it('keeps the contract', async () => {
  await testFramework({ services: [SampleController], routes: { app }, skip: ['file'] });
});

await it('answers each caller as REST does, and shares its services', async (test) => {
  const foal = await app();
  const server = foal.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const routes = { app: foal, forwardHeaders: ['authorization'] };
  const mcp = await createMcpApp({ services: [SampleController, Statistics], expose: 'routes', routes });
  test.after(() => Promise.all([mcp.close(), server.close()]));

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/sample/secret`;
  for (const [password, status] of [
    ['', 401],
    ['herring', 403],
    ['swordfish', 200],
  ] as const) {
    const headers: Record<string, string> = password ? { authorization: `Bearer ${password}` } : {};
    const response = await fetch(url, { headers });
    equal(response.status, status);
    const text = `${response.ok ? '' : `HTTP ${status} ${response.statusText}: `}${await response.text()}`;
    deepEqual((await mcp.call('sample_secret', {}, { headers })).content, [{ type: 'text', text }]);
  }

  equal((await mcp.call('sample_create', { name: 'x'.repeat(21) })).isError, true);
  await mcp.call('sample_create', { name: 'Lamp' });
  deepEqual((await mcp.call('statistics_count', {})).content, [{ type: 'text', text: '1' }]);
});

await it('refuses a FoalTS that lacks the private member which it reads', async () => {
  const foal = await app();
  delete foal.foal.services.map;
  await rejects(
    createMcpApp({ services: [SampleController], expose: 'routes', routes: { app: foal } }),
    /ServiceManager\.map/,
  );
});
