import fc from 'fast-check';

export const object = (properties, required) => ({ type: 'object', properties, ...(required && { required }) });

const key = fc.constantFrom('a', 'b', 'c');
const scalar = fc.constantFrom(null, true, 0, 2, 2.5, '', 'a', 'abc');
const some = (arbitrary) => fc.array(arbitrary, { minLength: 1, maxLength: 3 });

/** Small JSON values, from an alphabet that the schemas below often admit. */
export const values = fc.dictionary(
  key,
  fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      scalar,
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(key, tie('value')),
    ),
  })).value,
  { noNullPrototype: true },
);

/** Input schemas with references, combinators, tuples and constraints in any place. */
export function schemas({ formats = true } = {}) {
  const leaves = [
    { type: 'string', minLength: 1 },
    { type: 'string', pattern: '^a', default: 'ab', description: 'Some text.' },
    { type: 'integer', minimum: 1, default: 0 },
    { type: ['number', 'null'] },
    { type: 'boolean' },
    { enum: ['a', 2] },
    { const: 'a' },
    { $ref: '#/$defs/shared' },
    { $ref: '#/$defs/shared', description: 'Shared.' },
    ...(formats ? ['uri', 'date-time', 'regex'].map((format) => ({ type: 'string', format })) : []),
  ];
  const rare = [true, false, {}, { type: 'object' }, { type: 'array' }, { $ref: '#' }, { not: { type: 'string' } }];
  const leaf = fc.oneof({ weight: 12, arbitrary: fc.constantFrom(...leaves) }, fc.constantFrom(...rare));
  const { record } = fc.letrec((tie) => ({
    record: fc
      .tuple(fc.dictionary(key, tie('any'), { minKeys: 1 }), fc.nat(2), fc.boolean())
      .map(([properties, count, closed]) => ({
        ...object(properties, Object.keys(properties).slice(0, count)),
        ...(closed && { additionalProperties: false }),
      })),
    any: fc.oneof(
      { maxDepth: 2, depthSize: 'small' },
      leaf,
      tie('record'),
      tie('any').map((items) => ({ type: 'array', items, uniqueItems: true, minItems: 1 })),
      tie('any').map((items) => ({ type: ['array', 'null'], items })),
      some(leaf).map((prefixItems) => ({ type: 'array', prefixItems, items: false })),
      fc.tuple(fc.constantFrom('anyOf', 'oneOf'), some(tie('any'))).map(([keyword, list]) => ({ [keyword]: list })),
      some(tie('record')).map((allOf) => ({ allOf })),
    ),
  }));
  const combined = fc.tuple(fc.constantFrom('anyOf', 'oneOf', 'allOf'), some(record));
  const root = fc.oneof(
    { weight: 3, arbitrary: record },
    combined.map(([keyword, list]) => ({ type: 'object', [keyword]: list })),
  );
  const shared = object({ a: { type: 'string' }, b: { type: 'integer', maximum: 2 } }, ['a']);
  return root.map((schema) => JSON.parse(JSON.stringify({ ...schema, $defs: { shared } })));
}
