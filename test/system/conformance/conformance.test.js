import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { parse } from 'yaml';
import { onCleanup } from '../../support/lifetime.js';
import { command, projectAt, root } from '../../support/project.js';

const suite = fileURLToPath(new URL('node_modules/@modelcontextprotocol/conformance', import.meta.url));
const run = promisify(execFile);

async function newEnoughNode() {
  const node = process.env.CONFORMANCE_NODE || process.execPath;
  const { stdout } = await run(node, ['--print', 'process.versions.node']);
  if (Number.parseInt(stdout) >= 22) return node;
  throw new Error(`The suite needs Node 22 or later, and ${node} is ${stdout.trim()}. Set CONFORMANCE_NODE to one.`);
}

const requiredBy = (revision) => parse(readFileSync(join(suite, 'requirements', `${revision}.yaml`), 'utf8')).server;

// The suite has a tenth, tasks-status-notifications, whose only check it skips.
const TASKS = [
  'lifecycle',
  'capability-negotiation',
  'wire-fields',
  'request-state-removal',
  'mrtr-input',
  'request-headers',
  'dispatch-and-envelope',
  'required-task-error',
  'mrtr-composition',
].map((name) => `tasks-${name}`);

describe('the official conformance suite, against examples/everything', () => {
  let node, url;
  before(async () => {
    node = await newEnoughNode();
    ({ url } = await projectAt(join(root, 'examples/everything')).listen(command, 'serve', '--port', '0'));
  });

  /** Runs what a revision requires, and returns the checks of each scenario. */
  async function checksFor(revision) {
    const output = mkdtempSync(join(tmpdir(), 'conformance-'));
    onCleanup(() => rmSync(output, { recursive: true }));
    const args = ['server', '--url', url, '--requirements', revision, '--output-dir', output];
    // Its exit code tells only that something failed. The checks tell what.
    await run(node, [join(suite, 'dist/index.js'), ...args], { maxBuffer: 2 ** 26 }).catch(() => {});
    const read = (folder) => JSON.parse(readFileSync(join(output, folder, 'checks.json'), 'utf8'));
    return new Map(
      readdirSync(output).map((folder) => [/^server-(.+)-\d{4}-\d\d-\d\dT/.exec(folder)[1], read(folder)]),
    );
  }

  for (const [revision, count, more] of [
    ['2026-07-28', 37, ['http-custom-header-server-validation', 'http-header-validation']],
    ['2025-11-25', 30, ['server-session-lifecycle']],
  ]) {
    describe(revision, () => {
      let checks;
      before(async () => {
        expect(requiredBy(revision)).to.have.length(count);
        checks = await checksFor(revision);
      });
      for (const scenario of requiredBy(revision).concat(more)) {
        it(`passes ${scenario}`, () => {
          const own = (checks.get(scenario) ?? []).filter(({ id }) => id !== 'wire-schema-valid');
          const faults = (checks.get(scenario) ?? []).filter(({ status }) => ['FAILURE', 'WARNING'].includes(status));
          expect(faults.map(({ id, errorMessage }) => `${id}: ${errorMessage}`)).to.deep.equal([]);
          expect(own.map(({ status }) => status)).to.include('SUCCESS');
        });
      }

      if (revision < '2026') return;
      /** A skipped check shows a tick in the suite's own report, so these are counted. */
      const passed = (scenarios) => {
        const all = scenarios.flatMap((scenario) => checks.get(scenario));
        const others = all.filter(({ status }) => !['SUCCESS', 'INFO'].includes(status));
        expect(others.map(({ id, status, errorMessage }) => `${id}: ${status} ${errorMessage}`)).to.deep.equal([]);
        return all.filter(({ status }) => status === 'SUCCESS').length;
      };
      it('passes the 44 checks of the nine tasks scenarios', () => expect(passed(TASKS)).to.equal(44));
      it('passes every check of json-schema-2020-12', () => expect(passed(['json-schema-2020-12'])).to.equal(8));
    });
  }
});
