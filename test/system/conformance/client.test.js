import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { parse } from 'yaml';
import { onCleanup } from '../../support/lifetime.js';

const here = fileURLToPath(new URL('.', import.meta.url));
const suite = join(here, 'node_modules/@modelcontextprotocol/conformance');
// The suite needs Node 22 or later. The bridge runs on the Node of this test.
const node = process.env.CONFORMANCE_NODE || process.execPath;

const requiredBy = (revision) => parse(readFileSync(join(suite, 'requirements', `${revision}.yaml`), 'utf8')).client;

/** One scenario at a time: the suite would start them all at once, and `sse-retry` measures time. */
async function run(revision, scenario) {
  const output = mkdtempSync(join(tmpdir(), 'conformance-'));
  onCleanup(() => rmSync(output, { recursive: true }));
  const command = `"${process.execPath}" bridge-client.js`;
  const args = ['client', '--command', command, '--scenario', scenario, '--spec-version', revision, '-o', output];
  const { code = 0, stderr } = await promisify(execFile)(node, [join(suite, 'dist/index.js'), ...args], {
    cwd: here,
  }).catch((error) => error);
  const file = readdirSync(output, { recursive: true }).find((path) => path.endsWith('checks.json'));
  if (!file) throw new Error(`The suite did not run. It needs Node 22 or later in CONFORMANCE_NODE.\n${stderr}`);
  return { code, stderr, checks: JSON.parse(readFileSync(join(output, file), 'utf8')) };
}

for (const [revision, count] of [
  ['2025-11-25', 18],
  ['2026-07-28', 32],
]) {
  describe(`the official conformance suite for clients of ${revision}, against the bridge`, () => {
    before(() => expect(requiredBy(revision)).to.have.length(count));

    for (const scenario of requiredBy(revision)) {
      it(`passes ${scenario}`, async () => {
        const { code, stderr, checks } = await run(revision, scenario);
        const faults = checks.filter(({ status }) => ['FAILURE', 'WARNING'].includes(status));
        expect(faults.map(({ id, errorMessage, description }) => `${id}: ${errorMessage ?? description}`)).to.eql([]);
        expect(checks.map(({ status }) => status)).to.include('SUCCESS');
        expect(code, stderr).to.equal(0);
      });
    }
  });
}
