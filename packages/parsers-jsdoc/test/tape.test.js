import { deserialize, serialize } from 'node:v8';
import { expect } from 'chai';
import fc from 'fast-check';
import { Tape } from '../dist/cache/tape.js';

/** A ring of lazy nodes, whose answers depend on all that was asked before. */
function ring(label = 'a') {
  const asked = [];
  const nodes = Array.from({ length: 4 }, (_, at) => ({
    label,
    at,
    history: () => [...asked],
    get far() {
      asked.push(at);
      return nodes[(at + 2) % 4];
    },
  }));
  for (const node of nodes) node.next = nodes[(node.at + 1) % 4];
  return { start: () => nodes[0], placeOf: (node) => nodes.indexOf(node) };
}

function walk(tape, steps) {
  let node = tape.method('start')();
  const seen = new Set([node]);
  const said = steps.map((step) => {
    if (step === 'history') return node.history();
    if (step === 'placeOf') return tape.method('placeOf')(node);
    seen.add((node = node[step]));
    return node.at;
  });
  return { said, objects: seen.size };
}

const stored = (tape) => deserialize(serialize(tape.turns));
const steps = fc.array(fc.constantFrom('next', 'far', 'history', 'placeOf'), { maxLength: 12 });

describe('a tape', () => {
  it('answers as a new graph would, wherever the questions leave those that it recorded', () => {
    const property = fc.property(steps, steps, steps, (shared, earlier, later) => {
      const first = new Tape(ring);
      walk(first, [...shared, ...earlier]);
      const expected = walk(new Tape(ring), [...shared, ...later]);
      const second = new Tape(ring, stored(first));
      expect(walk(second, [...shared, ...later])).to.deep.equal(expected);
      const third = new Tape(() => expect.fail('The graph was opened.'), stored(second));
      expect(walk(third, [...shared, ...later])).to.deep.equal(expected);
    });
    fc.assert(property, { seed: 20 });
  });

  it('refuses to go on with a graph that has changed, and keeps nothing', () => {
    const first = new Tape(ring);
    walk(first, []);
    const second = new Tape(() => ring('b'), stored(first));
    expect(() => walk(second, ['far'])).to.throw(/changed while/);
    expect(second.turns).to.deep.equal([]);
  });
});
