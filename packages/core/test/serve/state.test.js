import { expect } from 'chai';
import fc from 'fast-check';
import { ANSWER_MS, createStateSeal } from '../../dist/serve/questions/state.js';
import { reusable, wireText } from '../../dist/serve/fast-path/wire-text.js';

const SEEDED = { seed: 6, numRuns: 200 };
const asJson = (value) => JSON.parse(JSON.stringify(value));

describe('signed state', () => {
  const { seal, open } = createStateSeal('key'.repeat(11));

  it('opens to what was sealed', async () => {
    const roundTrip = async (answers, binding) => {
      expect(await open(await seal({ answers }, binding), binding)).to.deep.equal(asJson({ answers }));
    };
    await fc.assert(fc.asyncProperty(fc.dictionary(fc.string(), fc.jsonValue()), fc.jsonValue(), roundTrip), SEEDED);
  });

  it('does not open once any one character has changed', async () => {
    const token = await seal({ answers: { name: 'Ann' } }, 'call');
    for (let at = 0; at <= token.length; at++) {
      for (const other of ['A', 'B', '.', '=', ''].filter((each) => each !== token.charAt(at))) {
        expect(await open(token.slice(0, at) + other + token.slice(at + 1), 'call')).to.equal(undefined);
      }
    }
  });

  it('does not open under another key, and no two processes share the default', async () => {
    expect(await createStateSeal('other'.repeat(7)).open(await seal({ answers: {} }, 1), 1)).to.equal(undefined);
    expect(await createStateSeal().open(await createStateSeal().seal({ answers: {} }, 1), 1)).to.equal(undefined);
  });

  it('expires', async () => {
    const { now } = Date;
    const token = await seal({ answers: {} }, 1);
    Date.now = () => now() + ANSWER_MS;
    try {
      expect(await open(token, 1)).to.equal(undefined);
    } finally {
      Date.now = now;
    }
  });
});

describe('the text of a message with a reusable list', () => {
  it('is the same JSON as without', () => {
    const same = (id, tools, others) => {
      const message = { jsonrpc: '2.0', id, result: { ...others, tools: reusable(tools) } };
      for (let use = 0; use < 2; use++) expect(JSON.parse(wireText(message))).to.deep.equal(asJson(message));
    };
    const others = fc.dictionary(fc.string(), fc.option(fc.jsonValue(), { nil: undefined }));
    fc.assert(fc.property(fc.oneof(fc.string(), fc.integer()), fc.array(fc.jsonValue()), others, same), SEEDED);
  });
});
