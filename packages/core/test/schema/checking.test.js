import Ajv from 'ajv/dist/2020.js';
import { expect } from 'chai';
import fc from 'fast-check';
import { createChecker, Memo } from '../../dist/schema/checker.js';
import { findIssues } from '../../dist/schema/find-issues.js';
import { formatIssues, MAX_ISSUES } from '../../dist/schema/issues.js';
import { schemaOfShape } from '../../dist/schema/publish.js';
import { repair } from '../../dist/schema/repair.js';
import { unionOf } from '../../dist/schema/union-member.js';
import { arrayOf, literal, NUMBER, objectOf, STRING, union, watched } from '../support/shapes.js';

const SEED = { seed: 11, numRuns: 150 };
const key = fc.constantFrom('a', 'b', 'constructor');
const scalar = fc.constantFrom('', 'up', '1', 'true', '[1]', '{"a":"1"}', 0, 1, 0.5, true, null);

const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie('json'), { maxLength: 3 }),
    fc.dictionary(key, tie('json'), { maxKeys: 2, noNullPrototype: true }),
  ),
}));

const { shape: shapes } = fc.letrec((tie) => ({
  shape: fc.oneof({ maxDepth: 3 }, tie('leaf'), tie('single'), tie('union')),
  leaf: fc.constantFrom(
    STRING,
    NUMBER,
    { kind: 'number', integer: true },
    { kind: 'boolean' },
    { kind: 'null' },
    { kind: 'bigint' },
    literal('up'),
    literal(1),
  ),
  single: fc.oneof(
    tie('shape').map(arrayOf),
    tie('shape').map((values) => ({ kind: 'map', values })),
    fc.array(tie('shape'), { minLength: 1, maxLength: 2 }).map((items) => ({ kind: 'tuple', items, required: 1 })),
    fc
      .uniqueArray(fc.record({ name: key, shape: tie('shape'), required: fc.boolean() }), {
        selector: ({ name }) => name,
        maxLength: 2,
      })
      .map((fields) => ({ kind: 'object', fields })),
  ),
  union: fc
    .array(fc.oneof(tie('leaf'), tie('single')), { minLength: 2, maxLength: 3 })
    .map((members) => union(...members)),
}));

const checker = createChecker([]);
const fits = (shape, value) => checker.test(shape)(value, new Memo());
const forAll = (check) =>
  fc.assert(
    fc.property(shapes, fc.array(json, { minLength: 20, maxLength: 20 }), (shape, values) => check(shape, values)),
    SEED,
  );

describe('any shape, given any JSON', () => {
  it('takes what its published schema does', () => {
    const ajv = new Ajv({ strict: false, ownProperties: true, validateSchema: false });
    forAll((shape, values) => {
      const allows = ajv.compile(schemaOfShape(shape, [], 'input'));
      for (const value of values) expect(fits(shape, value), JSON.stringify(value)).to.equal(allows(value));
    });
  });

  it('has an issue exactly when it does not take it', () =>
    forAll((shape, values) => {
      for (const value of values) expect(findIssues(checker, shape, value).length === 0).to.equal(fits(shape, value));
    }));

  it('repairs a copy, and leaves a value that fits as it is', () =>
    forAll((shape, values) => {
      for (const value of values) {
        const before = JSON.stringify(value);
        const repaired = repair(checker, shape, value);
        expect(JSON.stringify(value)).to.equal(before);
        if (fits(shape, value)) expect(repaired).to.equal(value);
      }
    }));
});

describe("a union's member", () => {
  const [card, bank] = [
    objectOf({ via: literal('card'), last4: STRING }),
    objectOf({ via: literal('bank'), iban: STRING, days: NUMBER }),
  ];
  const payment = union(card, bank);

  it('is the one with the tag, whatever the other keys', () => {
    const value = { via: 'card', iban: '', days: 1 };
    expect(unionOf(payment, []).possible(value)).to.eql([card]);
    expect(formatIssues(findIssues(checker, payment, value))).to.match(/^- last4: is required/);
  });

  it('is otherwise the one with the most keys in common', () => {
    const [point, size] = [objectOf({ x: NUMBER, y: NUMBER }), objectOf({ width: NUMBER, x: NUMBER })];
    expect(unionOf(union(point, size), []).intended({ x: 1, width: '' })).to.eql([size, point]);
  });

  it('is a JSON type before one that is made from text', () => {
    expect(unionOf(union({ kind: 'date' }, STRING), []).possible('2031-04-05')[0]).to.equal(STRING);
  });
});

describe('the work of a refusal', () => {
  const counting = (length, make) => {
    const count = { reads: 0 };
    return [Array.from({ length }, () => watched(make(), count)), count];
  };

  it('ends once there are more issues than it names', () => {
    const shape = arrayOf(objectOf({ id: NUMBER }));
    const [items, count] = counting(10_000, () => ({ id: 'x' }));
    expect(findIssues(checker, shape, repair(checker, shape, items))).to.have.length(MAX_ISSUES + 1);
    expect(count.reads).to.be.below(20 * MAX_ISSUES);
  });

  it('does not grow with the width of a tagged union', () => {
    const readsAt = (width) => {
      const members = Array.from({ length: width }, (_, at) => objectOf({ kind: literal(`k${at}`), size: NUMBER }));
      const [items, count] = counting(100, () => ({ kind: `k${width - 1}`, size: '1' }));
      expect(repair(checker, arrayOf(union(...members)), items)[99].size).to.equal(1);
      return count.reads;
    };
    expect(readsAt(200)).to.equal(readsAt(2));
  });

  it('does not double with each level of unions that look alike', () => {
    const self = { kind: 'ref', id: 0 };
    const types = [union(objectOf({ next: self, 'a?': NUMBER }), objectOf({ next: self, 'b?': NUMBER }), NUMBER)];
    const count = { reads: 0 };
    let value = 'no number';
    for (let level = 0; level < 30; level++) value = watched({ next: value }, count);
    const own = createChecker(types);
    expect(findIssues(own, self, repair(own, self, value))[0].path).to.have.length(30);
    expect(count.reads).to.be.below(3000);
  });
});
