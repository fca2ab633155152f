import { expect } from 'chai';
import fc from 'fast-check';
import { followReference, pointerKeys } from '../../dist/schema/pointer.js';
import { forEachSubschema, mapSubschemas } from '../../dist/schema/subschemas.js';

const escape = (key) => key.replaceAll('~', '~0').replaceAll('/', '~1');

describe('a JSON pointer', () => {
  it('leads to any keys, plain and in a reference', () => {
    const key = fc.string({ unit: fc.constantFrom(...'~/01%a é#') });
    const property = fc.property(fc.array(key, { maxLength: 4 }), (keys) => {
      const root = keys.reduceRight((inner, one) => ({ [one]: inner }), 'found');
      expect(pointerKeys(keys.map((one) => `/${escape(one)}`).join(''))).to.eql(keys);
      const reference = `#${keys.map((one) => `/${encodeURIComponent(escape(one))}`).join('')}`;
      expect(followReference(root, reference)).to.equal('found');
    });
    fc.assert(property, { seed: 1 });
  });

  it('takes a stray percent sign as it is', () => {
    expect(followReference({ '100%': 1 }, '#/100%')).to.equal(1);
  });

  it('finds nothing inherited, under an anchor or in another document', () => {
    for (const reference of ['#/constructor', '#/a/length', '#a', 'other.json#/a']) {
      expect(followReference({ a: 'text' }, reference), reference).to.equal(undefined);
    }
  });
});

describe('the subschema walker', () => {
  const schema = {
    properties: { items: true },
    items: [{}, false],
    not: {},
    dependencies: { a: ['b'], c: {} },
    default: { not: {} },
    enum: [{}],
  };

  it('visits schemas, and no value that looks like one', () => {
    const seen = [];
    forEachSubschema(schema, (_child, keyword, key) => seen.push([keyword, key].join(' ').trim()));
    expect(seen).to.eql(['properties items', 'items 0', 'items 1', 'not', 'dependencies c']);
  });

  it('replaces them in a copy', () => {
    expect(mapSubschemas(schema, () => 1)).to.eql({
      ...schema,
      properties: { items: 1 },
      items: [1, 1],
      not: 1,
      dependencies: { a: ['b'], c: 1 },
    });
    expect(schema.not).to.eql({});
  });
});
