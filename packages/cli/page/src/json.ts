export type Path = (string | number)[];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A string as it is, and anything else as JSON. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

export const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/** Blank text is no value, and no problem. */
export function parse(text: string): { value?: unknown; problem?: string } {
  try {
    return text.trim() ? { value: JSON.parse(text) } : {};
  } catch (error) {
    return { problem: `This is not JSON. ${(error as Error).message}` };
  }
}

export function childOf(parent: unknown, key: string | number): unknown {
  return typeof parent === 'object' && parent && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;
}

/** A copy of `parent` with `value` at `path`. `undefined` removes what is there. */
export function withValue(parent: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValue(childOf(parent, key), rest, value);
  if (typeof key === 'string') return { ...(isObject(parent) && parent), [key]: child };
  return (Array.isArray(parent) ? parent : []).toSpliced(key, 1, ...(child === undefined ? [] : [child]));
}

/** `lines[0].sku`, as the server writes a path in an error. It is also the accessible name of the path's control. */
export function labelOf(path: Path): string {
  const steps = path.map((key) =>
    typeof key === 'string' && /^[\p{L}_$*][\p{L}\d_$-]*$/u.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return steps.join('').replace(/^\./, '');
}
