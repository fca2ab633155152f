import type { Entry, EntryName, OpenCatalog, Problem } from '@class2mcp/core/internal';

export type NamedEntry = Exclude<Entry, { kind: 'completion' }>;

/** Where an entry is, and what to call it. A resource goes by its URI. */
export type Subjects = (kind: EntryName['kind'], key: string) => Pick<Problem, 'location' | 'subject'>;

export function keyOf(entry: NamedEntry): string {
  return entry.kind === 'resource' ? entry.uri : entry.name;
}

export function namedEntries({ data }: OpenCatalog): NamedEntry[] {
  return data.entries.filter((entry) => entry.kind !== 'completion');
}

export function subjectsOf({ data, locations }: OpenCatalog): Subjects {
  const known = new Map<string, ReturnType<Subjects>>();
  data.entries.forEach((entry, index) => {
    if (entry.kind === 'completion') return;
    const subject = `${keyOf(entry)} (${entry.label})`;
    known.set(`${entry.kind} ${keyOf(entry)}`, { location: locations?.entries[index], subject });
  });
  return (kind, key) => known.get(`${kind} ${key}`) ?? { subject: key };
}
