import type { Tool } from '@modelcontextprotocol/server';
import MiniSearch from 'minisearch';
import { isRecord } from '../../api/json.js';
import { wordsOf } from './words.js';

/** Gives the positions of the tools that match a query, best first. */
export type Rank = (query: string) => Iterable<number>;

interface Matches {
  positions: Uint32Array;
  scores: Float32Array;
}

const BOOST = { name: 3, title: 2, description: 1.5, arguments: 0.5 };
/** A word of this many tools is scored ahead, since the library's time grows with the number of matches. */
const COMMON = 100;
const REMEMBERED_WORDS = 2000;
const QUERY_WORDS = 64;

function argumentText({ inputSchema }: Tool): string {
  return Object.entries(inputSchema.properties ?? {})
    .flatMap(([name, schema]) => [name, isRecord(schema) ? schema.description : undefined])
    .filter((text) => typeof text === 'string')
    .join(' ');
}

function* bestFirst(totals: Float64Array): Generator<number> {
  // Score and position share one number, because a typed array sorts several times faster with no comparator.
  const size = totals.length;
  const keys = new Float64Array(size);
  let count = 0;
  for (let position = 0; position < size; position++) {
    if (totals[position]) keys[count++] = Math.round(totals[position]! * 1e4) * size + (size - 1 - position);
  }
  const sorted = keys.subarray(0, count).sort();
  while (count > 0) yield size - 1 - (sorted[--count]! % size);
}

/** Indexes names, titles, descriptions and top-level arguments. A tool's score is the sum of BM25 over the words. */
export function indexTools(tools: readonly Tool[]): Rank {
  const uses = new Map<string, number>();
  const index = new MiniSearch({
    fields: Object.keys(BOOST),
    tokenize: wordsOf,
    processTerm: (word) => (uses.set(word, (uses.get(word) ?? 0) + 1), word),
    searchOptions: { boost: BOOST, tokenize: (word) => [word], processTerm: (word) => word },
  });
  tools.forEach((tool, id) => {
    const { name, description } = tool;
    index.add({ id, name, title: tool.title ?? tool.annotations?.title, description, arguments: argumentText(tool) });
  });

  const score = (word: string): Matches => {
    const spelled = word.length >= 3 && /\p{L}/u.test(word);
    const fuzzy = spelled && word.length >= 4 && !uses.has(word) && 0.25;
    const found = index.search(word, { prefix: spelled, fuzzy, maxFuzzy: 2 });
    return {
      positions: Uint32Array.from(found, ({ id }) => id),
      // The library multiplies by the number of terms that matched, and here they all stand for one word.
      scores: Float32Array.from(found, (match) => match.score / match.queryTerms.length),
    };
  };
  const common = new Map([...uses].filter(([, count]) => count >= COMMON).map(([word]) => [word, score(word)]));
  const recent = new Map<string, Matches>();
  const matchesOf = (word: string): Matches => {
    const known = common.get(word) ?? recent.get(word);
    if (known) return known;
    if (recent.size >= REMEMBERED_WORDS) recent.clear();
    return recent.set(word, score(word)).get(word)!;
  };
  const byName = new Map(tools.map(({ name }, position) => [name, position]));

  return (query) => {
    const totals = new Float64Array(tools.length);
    for (const word of [...new Set(wordsOf(query))].slice(0, QUERY_WORDS)) {
      const { positions, scores } = matchesOf(word);
      for (let at = 0; at < positions.length; at++) totals[positions[at]!]! += scores[at]!;
    }
    const named = byName.get(query.trim());
    if (named !== undefined) totals[named] = 1e6;
    return bestFirst(totals);
  };
}
