// JSON pointers (RFC 6901), plain and as the fragment of a `$ref`.

/** The keys of a pointer: `/a~1b/0` gives `a/b` and `0`. */
export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** The keys of a pointer in a URI, such as `#/$defs/a%20b`. A `%` that starts no escape stands for itself. */
export function fragmentKeys(fragment: string): string[] {
  try {
    return pointerKeys(decodeURIComponent(fragment));
  } catch {
    return pointerKeys(fragment);
  }
}

/** The value that the keys lead to, through own properties only. */
export function valueAt(root: unknown, keys: readonly (string | number)[]): unknown {
  let value = root;
  for (const key of keys) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = Reflect.get(value, key);
  }
  return value;
}

/** What a `$ref` such as `#/$defs/User` points at. Nothing for an anchor or another document. */
export function followReference(root: unknown, reference: string): unknown {
  return /^#(\/|$)/.test(reference) ? valueAt(root, fragmentKeys(reference)) : undefined;
}
