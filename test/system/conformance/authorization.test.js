import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { freePort } from '../../../examples/cluster/launch/program.js';
import { notesApplication, openNode, PASSWORD, WITH_JWT } from '../../login/support/notes.js';
import { openForm, register } from '../../login/support/visitor.js';
import { onCleanup, until } from '../../support/lifetime.js';

const suite = fileURLToPath(new URL('node_modules/@modelcontextprotocol/conformance/dist/index.js', import.meta.url));

describe('the official conformance suite, against the authorisation server of login()', () => {
  let checks;
  before(async () => {
    const [port, callbackPort] = [await freePort(), await freePort()];
    const url = `http://127.0.0.1:${port}/mcp`;
    await (await openNode(notesApplication(), { url, ...WITH_JWT })).listen({ port });
    const client = await register(url, { redirect_uris: [`http://127.0.0.1:${callbackPort}/callback`] });
    const output = mkdtempSync(join(tmpdir(), 'conformance-'));
    onCleanup(() => rmSync(output, { recursive: true }));

    const args = [
      '--url',
      url,
      '--resource',
      url,
      '--client-id',
      client.client_id,
      '--port',
      callbackPort,
      '-o',
      output,
    ];
    const child = spawn(process.env.CONFORMANCE_NODE || process.execPath, [suite, 'authorization', ...args]);
    onCleanup(() => child.kill());
    const exited = once(child, 'close');
    let said = '';
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (said += chunk));
    await until(() => said.includes('Callback server started') || child.exitCode !== null, 'the suite to ask');
    const link = /^http\S+authorize\?\S+$/m.exec(said)?.[0];
    expect(link, `The suite needs Node 22 or later, which CONFORMANCE_NODE may name.\n${said}`).to.be.a('string');

    const { headers } = await (await openForm(link)).submit({ email: 'ann@example.com', password: PASSWORD });
    await (await fetch(headers.get('location'))).text();
    await exited;
    const files = readdirSync(output, { recursive: true }).filter((file) => file.endsWith('checks.json'));
    checks = files.map((file) => ({ file, found: JSON.parse(readFileSync(join(output, file), 'utf8')) }));
  });

  for (const [scenario, count] of [
    ['authorization-server-metadata-endpoint', 2],
    ['authorization-code-grant', 1],
  ]) {
    it(`passes ${scenario}`, () => {
      const { found } = checks.find(({ file }) => file.includes(scenario));
      expect(found.map(({ status, errorMessage }) => errorMessage ?? status)).to.deep.equal(
        Array(count).fill('SUCCESS'),
      );
    });
  }
});
