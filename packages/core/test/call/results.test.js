import { Readable } from 'node:stream';
import { expect } from 'chai';
import * as transformer from 'class-transformer';
import * as transformerStorage from 'class-transformer/cjs/storage.js';
import fc from 'fast-check';
import { createClassFacts } from '../../dist/call/class-facts.js';
import { toPlain } from '../../dist/call/results/plain.js';
import { createSerialiser } from '../../dist/call/results/serialiser.js';
import { planToolResults } from '../../dist/call/results/tool-result.js';
import { McpIgnore } from '../../dist/index.js';
import { ANY, arrayOf, catalogOf, NUMBER, objectOf, ref, STRING, union, watched } from '../support/shapes.js';

class User {
  id = 1;
  hash = 'plum';
  note = 'pear';
}
transformer.Exclude()(User.prototype, 'hash');
McpIgnore()(User.prototype, 'note');

const types = [
  objectOf({ id: NUMBER }, { class: 0, hidden: ['hash', 'note'] }),
  objectOf({ name: STRING, parts: arrayOf(ref(1)) }),
  union(objectOf({ parts: arrayOf(ref(2)) }), objectOf({ name: STRING, parts: arrayOf(ref(2)) })),
];
const catalog = catalogOf({ types, classes: [User], libraries: { transformer, transformerStorage } });
const factsWith = (maxResultBytes) => createClassFacts(catalog, { limits: { maxResultBytes } });
const send = (shape, value, most = 10_000) => createSerialiser(factsWith(most))(shape)(value);

describe('a result past the limit', () => {
  for (const [title, shape] of Object.entries({ typed: ref(1), 'in a union': ref(2), untyped: ANY })) {
    it(`is refused before it has been made, ${title}`, () => {
      const count = { reads: 0 };
      let part = { name: 'bolt', parts: [] };
      for (let level = 0; level < 60; level++) part = watched({ name: 'pair', parts: [part, part] }, count);
      expect(() => send(shape, part)).to.throw(/too large to send: the limit is 10000 bytes/);
      expect(count.reads).to.be.below(10_000);
    });
  }

  it('is never one whose JSON would have fitted', () => {
    const property = fc.property(fc.jsonValue(), (value) => {
      const text = JSON.stringify(value);
      expect(JSON.stringify(send(ANY, value, text.length))).to.equal(text);
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });
});

describe('an untyped result', () => {
  const odd = {
    'a generator or an iterator': [(function* () {})(), (async function* () {})(), new Map().keys()],
    'a stream': [Readable.from([]), new ReadableStream()],
    'a promise': [Promise.resolve()],
    'a Blob': [new Blob([])],
  };
  for (const [kind, values] of Object.entries(odd)) {
    it(`cannot hold ${kind}`, () => {
      for (const value of values) expect(() => send(ANY, [value])).to.throw(`result[0] is ${kind}`);
    });
  }

  it("has only an error's name and message", () => {
    const error = Object.assign(new TypeError('No.'), { config: { password: 'plum' }, toJSON: () => 'plum' });
    for (const shape of [ANY, objectOf({}, { rest: ANY })]) {
      expect(send(shape, error)).to.eql({ name: 'TypeError', message: 'No.' });
    }
  });
});

describe('what a class keeps back', () => {
  it('stays out of what is logged', () => {
    expect(toPlain(factsWith(), { users: [new User()] })).to.eql({ users: [{ id: 1 }] });
  });

  it("stays out of a result under the tool's own schema, also where a plain object is declared as the class", async () => {
    const output = { isStandard: false, json: () => ({ type: 'array' }), parser: () => (value) => ({ value }) };
    const environment = { classFacts: factsWith(), textCopy: false };
    const results = planToolResults(environment, { result: arrayOf(ref(0)) }, {}, output);
    const { structuredContent } = await results.send([new User(), { id: 2, hash: 'plum', note: '', more: 3 }]);
    expect(structuredContent).to.eql([{ id: 1 }, { id: 2, more: 3 }]);
  });
});
