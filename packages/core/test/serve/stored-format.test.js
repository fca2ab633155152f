// fixtures/kept-format-1.json is what a node left in its store and its queue. Never write it again: add one for a new format.
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { text } from '../../../../test/support/clients.js';
import { createMemoryStore } from '../../dist/serve/store/memory-store.js';
import { allAnswers, authOf, open, say, tool } from './shop.js';

const kept = JSON.parse(readFileSync(new URL('fixtures/kept-format-1.json', import.meta.url), 'utf8'));

/** Holds the fixture's records, and hands out its jobs. */
function queueOf({ queue, records: given, jobs }) {
  const all = structuredClone(given);
  const records = {
    read: async (name, fields) => fields.map((field) => all[name]?.[field]),
    write: async (name, field, value) => void (all[name][field] = value),
    claim: async (name, field, value) => !(field in all[name]) && Boolean((all[name][field] = value)),
    renew: async () => {},
  };
  const work = (run) => jobs.map((job) => run(job));
  const nothing = async () => {};
  return { open: async (name) => name === queue && { records, work, stop: nothing, close: nothing } };
}

describe('what a node stored in format 1', () => {
  let call;
  before(() => {
    const job = tool(({ word }, { auth, headers }) => say(`${word} ${auth.token} ${headers.get('x-tenant')}`), {
      task: true,
    });
    const app = open(
      { rows: tool(() => expect.fail('it ran again')), job },
      {
        stateKey: kept.stateKey,
        results: { maxChars: 500 },
        store: { ...createMemoryStore(), get: (key) => kept.store[key] },
        tasks: { queue: queueOf(kept) },
      },
    );
    call = (name, args) => app.call(name, args, { auth: authOf('ann') });
  });

  it('gives the later parts of a result', async () => {
    const answers = await allAnswers(call, 'get_result', { id: kept.ids.part });
    expect(answers.flatMap(({ structuredContent }) => structuredContent.rows.map(({ id }) => id))).to.deep.equal(
      kept.laterRows,
    );
  });

  it("gives a finished task's result, and runs a waiting job as its caller", async () => {
    expect(text(await call('get_result', { id: kept.ids.finished }))).to.equal('first ann north');
    expect(text(await call('get_result', { id: kept.ids.waiting }))).to.equal('second ann north');
  });
});
