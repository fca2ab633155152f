// Makes values from a tool's published schema.
import fc from 'fast-check';

const AWKWARD = [...'ab1 -.,;|&=+%/?#[]"\\\né😀'];

const textOf = ({ minLength = 0, maxLength = minLength + 5 }) =>
  fc.string({ unit: fc.constantFrom(...AWKWARD), minLength, maxLength });

const FILE = fc.record({
  name: fc.stringMatching(/^\w[\w .;=-]{0,8}$/),
  mimeType: fc.constantFrom('image/png', 'text/csv'),
  base64: fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes).toString('base64')),
});

/** With `careless`, it may leave out what is required, and it ignores bounds. */
export function valuesOf(root, careless = false) {
  const of = (given) => {
    if (given.$ref) return of(root.$defs[given.$ref.split('/').at(-1)]);
    const bounds = careless ? {} : given;
    if (given.enum) return fc.constantFrom(...given.enum);
    if (given.anyOf) return fc.oneof(...given.anyOf.map(of));
    if (Array.isArray(given.type)) return fc.oneof(...given.type.map((type) => of({ ...given, type })));
    if (given.properties?.base64) return FILE;
    const whole = fc.integer({ min: Math.max(bounds.minimum ?? -9, -9), max: Math.min(bounds.maximum ?? 99, 99) });
    switch (given.type) {
      case 'object':
        return given.properties && !given.additionalProperties
          ? fc.record(Object.fromEntries(Object.entries(given.properties).map(([key, one]) => [key, of(one)])), {
              requiredKeys: bounds.required ?? [],
              noNullPrototype: true,
            })
          : fc.dictionary(textOf({}), of(given.additionalProperties), {
              minKeys: 1,
              maxKeys: 3,
              noNullPrototype: true,
            });
      case 'array':
        return fc.array(of(given.items), { minLength: bounds.minItems || 1, maxLength: bounds.maxItems ?? 4 });
      case 'integer':
        return whole;
      case 'number':
        return fc.oneof(
          whole,
          whole.map((number) => number / 4),
        );
      case 'boolean':
        return fc.boolean();
      case 'null':
        return fc.constant(null);
      default:
        return textOf(bounds);
    }
  };
  return of(root);
}
