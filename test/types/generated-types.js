import fc from 'fast-check';

// Each generated type has its `source`, the `declarations` that it needs, and `values`: an arbitrary of
// `{ json, shown }`, where `shown` is how the real value that a method receives is spelt out.

const sample = (json, shown = JSON.stringify(json)) => ({ json, shown });
const leaf = (source, family, values) => ({ source, family, values, declarations: [] });
const word = fc.stringMatching(/^[a-z ]{0,6}$/);
const byKey = ([a], [b]) => (a < b ? -1 : 1);
const spell = (entries) =>
  `{${entries
    .toSorted(byKey)
    .map(([key, { shown }]) => `${key}:${shown}`)
    .join()}}`;
const record = (entries, prefix = '') =>
  sample(Object.fromEntries(entries.map(([key, { json }]) => [key, json])), prefix + spell(entries));
const list = (items, prefix = '') =>
  sample(
    items.map(({ json }) => json),
    `${prefix}[${items.map(({ shown }) => shown).join()}]`,
  );

const LEAVES = [
  leaf(
    'string',
    'string',
    word.map((value) => sample(value)),
  ),
  leaf(
    'number',
    'number',
    fc.integer().map((value) => sample(value / 4)),
  ),
  leaf(
    'boolean',
    'boolean',
    fc.boolean().map((value) => sample(value)),
  ),
  leaf('null', 'null', fc.constant(sample(null))),
  leaf(`('up' | 'down')`, 'string', fc.constantFrom(sample('up'), sample('down'))),
  leaf('(1 | 2)', 'number', fc.constantFrom(sample(1), sample(2))),
  leaf(
    'bigint',
    'string',
    fc.bigInt().map((value) => sample(String(value), `${value}n`)),
  ),
  leaf(
    'Date',
    'string',
    fc
      .nat()
      .map((time) => new Date(time * 1000).toISOString())
      .map((iso) => sample(iso, `Date(${iso})`)),
  ),
];

let classes = 0;

const holder = (source, family, parts, values) => ({
  source,
  family,
  values,
  declarations: parts.flatMap(({ declarations }) => declarations),
});

const entriesOf = (type) =>
  fc.uniqueArray(fc.tuple(fc.constantFrom('a', 'b', 'constructor', '__proto__'), type.values), {
    selector: ([key]) => key,
    maxLength: 3,
  });

function objectOf(fields, isClass) {
  const body = fields
    .map(({ type, optional }, at) => `p${at}${optional ? '?' : isClass ? '!' : ''}: ${type.source};`)
    .join(' ');
  const name = isClass ? `C${classes++}` : '';
  const values = fc
    .tuple(...fields.map(({ type, optional }) => (optional ? fc.option(type.values) : type.values)))
    .map((items) =>
      record(
        items.flatMap((item, at) => (item ? [[`p${at}`, item]] : [])),
        name,
      ),
    );
  const made = holder(
    name || `{ ${body} }`,
    'object',
    fields.map(({ type }) => type),
    values,
  );
  if (isClass) made.declarations.push(`export class ${name} { ${body} }`);
  return made;
}

/** A union of different JSON types, so that a value has one member. */
function unionOf(types) {
  const members = [...new Map(types.filter(({ family }) => family).map((type) => [type.family, type])).values()];
  if (members.length < 2) return types[0];
  const source = `(${members.map((member) => member.source).join(' | ')})`;
  return holder(source, undefined, members, fc.oneof(...members.map(({ values }) => values)));
}

function taggedOf(types) {
  const members = types.map((type, at) => {
    const tag = leaf(`'k${at}'`, 'string', fc.constant(sample(`k${at}`)));
    return objectOf([{ type: tag }, { type }], at % 2 === 1);
  });
  const source = `(${members.map((member) => member.source).join(' | ')})`;
  return holder(source, 'object', members, fc.oneof(...members.map(({ values }) => values)));
}

export function types(depth) {
  if (depth === 0) return fc.constantFrom(...LEAVES);
  const inner = types(depth - 1);
  const several = fc.array(inner, { minLength: 2, maxLength: 3 });
  const fields = fc.array(fc.record({ type: inner, optional: fc.boolean() }), { minLength: 1, maxLength: 3 });
  return fc.oneof(
    fc.constantFrom(...LEAVES),
    inner.map((type) =>
      holder(
        `${type.source}[]`,
        'array',
        [type],
        fc.array(type.values, { maxLength: 3 }).map((items) => list(items)),
      ),
    ),
    inner.map((type) =>
      holder(
        `Set<${type.source}>`,
        'array',
        [type],
        fc.array(type.values, { maxLength: 1 }).map((items) => list(items, 'Set')),
      ),
    ),
    inner.map((type) =>
      holder(
        `Record<string, ${type.source}>`,
        'object',
        [type],
        entriesOf(type).map((entries) => record(entries)),
      ),
    ),
    inner.map((type) =>
      holder(
        `Map<string, ${type.source}>`,
        'object',
        [type],
        entriesOf(type).map((entries) => record(entries, 'Map')),
      ),
    ),
    several.map((parts) =>
      holder(
        `[${parts.map(({ source }) => source).join(', ')}]`,
        'array',
        parts,
        fc.tuple(...parts.map(({ values }) => values)).map((items) => list(items)),
      ),
    ),
    fc.tuple(fields, fc.boolean()).map(([each, isClass]) => objectOf(each, isClass)),
    several.map(unionOf),
    several.map(taggedOf),
  );
}

/** A copy of a value with one part swapped for another. The path is taken from `choices`. */
export function damage(json, [choice, ...choices], swap) {
  const keys = typeof json === 'object' && json !== null ? Object.keys(json) : [];
  if (keys.length === 0 || choice === undefined) return swap;
  const key = keys[choice % keys.length];
  const entries = Object.entries(json).map(([name, item]) => [name, name === key ? damage(item, choices, swap) : item]);
  return Array.isArray(json) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}
