// `@ArrayUnique` asks `indexOf` for each item, which compares each pair. An index gives the same answers at once.

/** Below this, comparing each pair is quicker. */
const LONG = 64;

let indexes: WeakMap<object, Map<unknown, number>> | undefined;

/** What `map` makes of one is of this class too, as it is when the rule has a function that identifies items. */
class IndexedArray extends Array<unknown> {
  override indexOf(item: unknown, from?: number): number {
    if (!indexes || from !== undefined || Number.isNaN(item)) return super.indexOf(item, from);
    if (!indexes.has(this)) {
      const index = new Map<unknown, number>();
      for (let at = this.length - 1; at >= 0; at--) index.set(this[at], at);
      indexes.set(this, index);
    }
    return indexes.get(this)!.get(item) ?? -1;
  }
}

const isLongArray = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.length > LONG && Object.getPrototypeOf(value) === Array.prototype;

/** Runs `work` while the long arrays among these values are indexed. */
export function withIndexes<T>(values: unknown[], work: () => T): T {
  const arrays = values.filter(isLongArray);
  if (arrays.length === 0) return work();
  const outer = indexes;
  indexes = new WeakMap();
  for (const array of arrays) Reflect.setPrototypeOf(array, IndexedArray.prototype);
  try {
    return work();
  } finally {
    for (const array of arrays) Reflect.setPrototypeOf(array, Array.prototype);
    indexes = outer;
  }
}
