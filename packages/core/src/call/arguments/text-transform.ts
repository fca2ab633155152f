import { isDeepStrictEqual } from 'node:util';
import type { PropertyRules } from '../../api/dto-library.js';

type Transform = NonNullable<PropertyRules['transform']>;

/**
 * Runs a `@Transform` on JSON. One that was written for a query string expects text: `value === 'true'` would turn
 * `true` into `false` in silence, and `value.split(',')` throws on an array. Such a one is given the value as text.
 */
export function transformJson(transform: Transform, value: unknown, holder: object, key: string): unknown {
  const onText = (text: string): unknown => {
    try {
      return transform(text, { ...holder, [key]: text });
    } catch {
      // It is not written for this text either.
      return undefined;
    }
  };
  try {
    const made = transform(value, holder);
    return value === true && made === false ? onText('true') === true && onText('false') === false : made;
  } catch (error) {
    const isMisread = error instanceof TypeError || error instanceof SyntaxError;
    if (!isMisread || typeof value !== 'object' || value === null) throw error;
    if (Array.isArray(value) && value.every((item) => typeof item !== 'object')) {
      const items = onText(value.join(','));
      // No text stands for an empty list.
      if (Array.isArray(items) && value.length === 0) return value;
      if (Array.isArray(items) && items.length === value.length) return items;
    }
    if (isDeepStrictEqual(onText(JSON.stringify(value)), value)) return value;
    throw error;
  }
}
