import Ajv from 'ajv/dist/2020.js';
import { expect } from 'chai';
import fc from 'fast-check';
import { compareSchemas } from '../dist/check/compatibility/compare-schemas.js';
import { predicateOf } from '../dist/check/compatibility/difference.js';

const [string, number, integer, nothing] = ['string', 'number', 'integer', 'null'].map((type) => ({ type }));
const object = (properties, required = []) => ({ type: 'object', properties, required, additionalProperties: false });
const array = (items, more) => ({ type: 'array', items, ...more });
const union = (...anyOf) => ({ anyOf });
const record = (additionalProperties) => ({ type: 'object', additionalProperties });
const said = (before, after, direction) =>
  compareSchemas(before, after, direction).map(({ path, fault }) => `${path} ${predicateOf(fault, direction)}`.trim());

describe('comparing schemas', () => {
  const tree = (name, leaf) => ({
    ...object({ root: { $ref: `#/$defs/${name}` } }),
    $defs: { [name]: object({ leaf, children: array({ $ref: `#/$defs/${name}` }) }) },
  });
  const tagged = (kind, more) => object({ kind: { const: kind }, ...more }, ['kind']);
  const cases = {
    input: {
      'a new optional argument': [object({}), object({ a: string }), []],
      'a new required argument': [object({}), object({ a: string }, ['a']), ['.a is now required']],
      'a removed argument': [object({ a: string }), object({}), ['.a is no longer taken']],
      'an argument that an open schema would drop': [
        { properties: { a: string } },
        { properties: {} },
        ['.a is no longer taken'],
      ],
      'an argument called constructor': [
        object({ constructor: string }),
        object({}),
        ['.constructor is no longer taken'],
      ],
      'an enum that loses a member': [{ enum: ['a', 'b'] }, { enum: ['a'] }, ['no longer takes "b"']],
      'an enum that becomes a string': [{ enum: ['a'] }, { ...string, maxLength: 1 }, []],
      'new wording and a new default': [{ ...number, default: 1 }, { ...number, description: 'x', default: 2 }, []],
      'a new format': [string, { ...string, format: 'email' }, ['has a new or stricter rule (format: "email")']],
      'an object that becomes a record': [object({ a: string }), record(string), []],
      'a record that narrows': [record(union(string, number)), record(string), ['.* no longer takes any number']],
      'a renamed recursive type': [tree('A', integer), tree('B', number), []],
      'a narrowed recursive type': [
        tree('A', number),
        tree('A', integer),
        ['.root.leaf has a new or stricter rule (type: "integer")'],
      ],
      'an object split by its tag': [
        object({ kind: { enum: ['a', 'b'] } }, ['kind']),
        union(tagged('a'), tagged('b')),
        [],
      ],
      'a change in one member of a union': [
        union(tagged('a', { x: string, y: string }), tagged('b', { x: string, y: string })),
        union(tagged('a', { x: string, y: string }), tagged('b')),
        ['.x is no longer taken', '.y is no longer taken'],
      ],
      'a keyword that cannot be reasoned about': [
        string,
        { ...string, not: { const: 'a' } },
        ['has a new or stricter rule (not: {"const":"a"})'],
      ],
    },
    output: {
      'a new property': [object({}), object({ a: string }, ['a']), []],
      'a removed optional property': [array(object({ a: string })), array(object({})), ['[].a is no longer sent']],
      'a property that becomes optional': [
        object({ a: string }, ['a']),
        object({ a: string }),
        ['.a may now be missing'],
      ],
      'a value that may now be null': [string, union(string, nothing), ['may now be null']],
      'a value that is never null now': [union(string, nothing), string, []],
      'an enum that gains a member': [{ enum: ['a'] }, { enum: ['a', 'b'] }, ['may now be "b"']],
      'an enum that loses a member': [{ enum: ['a', 'b'] }, { enum: ['a'] }, []],
      'a union that loses a member': [union(tagged('a', { x: string }), tagged('b')), tagged('b'), []],
    },
  };
  for (const [direction, rows] of Object.entries(cases)) {
    for (const [change, [before, after, expected]] of Object.entries(rows)) {
      it(`${expected.length > 0 ? 'fails on' : 'allows'} ${change} in an ${direction}`, () => {
        expect(said(before, after, direction)).to.deep.equal(expected);
      });
    }
  }

  it('tells a change once in forty types that all refer to each other', () => {
    const names = Array.from({ length: 40 }, (_, n) => `T${n}`);
    const links = () => Object.fromEntries(names.map((name) => [name, { $ref: `#/$defs/${name}` }]));
    const graph = (last) => ({
      $ref: '#/$defs/T0',
      $defs: Object.fromEntries(
        names.map((name) => [name, object({ ...links(), id: name === 'T39' ? last : string })]),
      ),
    });
    expect(said(graph(string), graph(union(string, nothing)), 'input')).to.deep.equal([]);
    expect(said(graph(union(string, nothing)), graph(string), 'input')).to.have.length(1);
  });
});

// Bounds, lengths and keys come from a small world, so that `samples` holds a witness of every real difference.
describe('comparing schemas, against Ajv', () => {
  const NUMBERS = [-9, -8.5, -8, ...Array.from({ length: 25 }, (_, n) => n / 4 - 1), 8, 8.5, 9];
  const STRINGS = ['', 'a', 'b', 'z', 'aa', 'zz', 'zzz', 'zzzz'];
  const KEYS = ['a', 'b'];
  const optional = (model) => fc.record(model, { requiredKeys: ['type'], noNullPrototype: true });
  const [low, high] = [fc.integer({ min: 0, max: 1 }), fc.integer({ min: 2, max: 3 })];
  const leaves = [
    fc.constantFrom(nothing, { type: 'boolean' }, { const: true }),
    optional({ type: fc.constant('string'), minLength: low, maxLength: high }),
    optional({ type: fc.constantFrom('number', 'integer'), minimum: low, maximum: high }),
    optional({ type: fc.constantFrom('number', 'integer'), exclusiveMinimum: low, exclusiveMaximum: fc.constant(3) }),
    optional({ type: fc.constant('integer'), multipleOf: fc.constant(2) }),
    fc.subarray(['a', 'b', 'aa', 1, 2], { minLength: 1 }).map((values) => ({ enum: values })),
  ];
  const kinds = (schema) => [schema.type ?? 'scalar', schema.$ref && 'object'].filter(Boolean);
  const anySchema = (depth) => {
    if (depth === 0) return fc.oneof(...leaves);
    const inner = anySchema(depth - 1);
    const fields = fc.dictionary(fc.constantFrom(...KEYS), inner, { noNullPrototype: true });
    return fc.oneof(
      fc.oneof(...leaves),
      optional({ type: fc.constant('array'), items: inner, minItems: low, maxItems: high }).map((s) => ({
        items: nothing,
        ...s,
      })),
      fc
        .tuple(inner, inner, low)
        .map(([a, b, minItems]) => array(nothing, { prefixItems: [a, b], minItems, maxItems: 2 })),
      fc.tuple(fields, fc.subarray(KEYS), fc.boolean()).map(([properties, required, recursive]) =>
        object(
          { ...properties, ...(recursive && { next: { $ref: '#' } }) },
          required.filter((key) => key in properties),
        ),
      ),
      inner.map(record),
      fc
        .tuple(inner, inner)
        .filter(([a, b]) => !a.anyOf && !b.anyOf && kinds(a)[0] !== kinds(b)[0])
        .map((members) => union(...members)),
    );
  };
  const ajv = new Ajv({ strict: false });
  const places = (schema) => [
    schema,
    ...[...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), ...(schema.prefixItems ?? [])].flatMap(
      places,
    ),
    ...[schema.items, schema.additionalProperties].filter(Boolean).flatMap(places),
  ];
  /** A schema, and the same with one place in it replaced. */
  const pairs = fc.tuple(anySchema(3), fc.nat(), anySchema(1)).map(([schema, at, replacement]) => {
    const [before, after] = [0, 1].map(() => JSON.parse(JSON.stringify(object({ v: schema }))));
    const choices = places(after.properties.v);
    const place = choices[at % choices.length];
    for (const key of Object.keys(place)) delete place[key];
    Object.assign(place, structuredClone(replacement));
    return [before, after];
  });

  /** Values that a schema allows, which between them vary every place in it. */
  function samples(root, schema = root, depth = 0) {
    if (schema.$ref) return depth > 0 ? [{}] : samples(root, root, depth + 1);
    const within = (child) => samples(root, child, depth);
    if (schema.anyOf) return schema.anyOf.flatMap(within);
    if (schema.type === 'array') {
      const at = (index) => within(schema.prefixItems?.[index] ?? schema.items);
      const lengths = [0, 1, 2, 3, 4].filter((n) => n >= (schema.minItems ?? 0) && n <= (schema.maxItems ?? 4));
      return lengths.flatMap((length) => {
        const base = Array.from({ length }, (_, index) => at(index)[0]);
        return [base, ...base.slice(0, 3).flatMap((_, index) => at(index).map((item) => base.with(index, item)))];
      });
    }
    if (schema.type === 'object') {
      const keys = schema.properties ? Object.keys(schema.properties) : [...KEYS, 'next', 'v', 'other'];
      const at = (key) => within(schema.properties?.[key] ?? schema.additionalProperties);
      const base = Object.fromEntries((schema.required ?? []).map((key) => [key, at(key)[0]]));
      return [base, ...keys.flatMap((key) => at(key).map((item) => ({ ...base, [key]: item })))];
    }
    const text = JSON.stringify(schema);
    scalars[text] ??= [null, true, false, ...NUMBERS, ...STRINGS].filter((value) => ajv.validate(schema, value));
    return scalars[text];
  }
  const scalars = {};
  const refusedBy = (receiver, sender) => {
    const allows = ajv.compile(receiver);
    return samples(sender).filter((value) => !allows(value));
  };
  const runs = { seed: 20, numRuns: Number(process.env.RUNS ?? 250) };

  it('fails exactly when an input that was valid no longer is', () => {
    const verdicts = new Set();
    const property = ([before, after]) => {
      const breaks = compareSchemas(before, after, 'input').length > 0;
      verdicts.add(breaks);
      expect(breaks).to.equal(refusedBy(after, before).length > 0);
    };
    fc.assert(fc.property(pairs, property), runs);
    expect(verdicts.size).to.equal(2);
  });

  it('fails exactly when a result may no longer be read, or has lost a property', () => {
    const tolerant = (schema) =>
      JSON.parse(
        JSON.stringify(schema, (key, value) => (key === 'additionalProperties' && !value ? undefined : value)),
      );
    const property = ([before, after]) => {
      const differences = compareSchemas(before, after, 'output');
      const unreadable = refusedBy(tolerant(before), after).length > 0;
      if (unreadable) expect(differences).not.to.be.empty;
      else expect(differences.filter(({ fault }) => fault.kind !== 'removed')).to.be.empty;
    };
    fc.assert(fc.property(pairs, property), runs);
  });
});
