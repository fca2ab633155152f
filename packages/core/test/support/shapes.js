// Shapes and catalogs written by hand, for tests that need no compiler.

export const ANY = { kind: 'any' };
export const STRING = { kind: 'string' };
export const NUMBER = { kind: 'number' };

export const literal = (value) => ({ kind: 'enum', values: [value] });
export const arrayOf = (items) => ({ kind: 'array', items });
export const union = (...members) => ({ kind: 'union', members });
export const ref = (id) => ({ kind: 'ref', id });

/** A name that ends in `?` is optional. */
export const objectOf = (properties, more) => ({
  kind: 'object',
  fields: Object.entries(properties).map(([name, shape]) => ({
    name: name.replace('?', ''),
    shape,
    required: !name.endsWith('?'),
  })),
  ...more,
});

/** An object that counts how often its properties are read. */
export const watched = (object, count) =>
  new Proxy(object, { get: (target, key) => (count.reads++, Reflect.get(target, key)) });

export const catalogOf = ({ types = [], entries = [], classes = [], libraries = {} }) => ({
  format: 2,
  data: { types, entries, classes: classes.map(({ name }) => ({ name })) },
  classes,
  libraries,
});
