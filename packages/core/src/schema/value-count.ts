/** Whether JSON holds more than this many values, at any depth. It looks at no more than that. */
export function holdsMoreThan(json: unknown, most: number): boolean {
  const values = [json];
  for (const value of values) {
    if (typeof value !== 'object' || value === null) continue;
    const parts = Array.isArray(value) ? value : Object.values(value);
    if (values.length + parts.length > most) return true;
    values.push(...parts);
  }
  return false;
}
