import { ALIASES, DEFAULT_ORDER } from '../../integrations/parser-ids.js';

/** What all the spellings of one id have in common. */
export function idKey(id: string): string {
  const key = id.trim().toLowerCase().replaceAll(/[-_]/g, '');
  return ALIASES.get(key) ?? key;
}

const KEYS = DEFAULT_ORDER.map((id) => idKey(id));

export function isBuiltIn(id: string): boolean {
  return KEYS.includes(idKey(id));
}

export function byDefaultOrder(a: { id: string }, b: { id: string }): number {
  const rank = (id: string): number => KEYS.indexOf(isBuiltIn(id) ? idKey(id) : '*');
  return rank(a.id) - rank(b.id) || (idKey(a.id) < idKey(b.id) ? -1 : 1);
}
