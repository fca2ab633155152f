import { project } from '../../test/support/project.js';
import { manyTools, SUBJECTS, VERBS } from './many-tools.js';
import { median, ms, timed } from './timing.js';

const ROUNDS = 1000;

const nameAt = (n) => SUBJECTS[n % SUBJECTS.length];
const QUERIES = {
  'a sentence': (n) => `${VERBS[n % 7]} the ${nameAt(n)[1]} of a ${nameAt(n)[0]} team`,
  'a word that every tool has': () => 'team',
  'a typing slip': (n) => {
    const word = nameAt(n)[1];
    const at = Math.floor(n / 520);
    return word.slice(0, at) + String.fromCodePoint(97 + (Math.floor(n / 20) % 26)) + word.slice(at);
  },
};

/** Searches of 5,000 tools in turn with plain calls, one at a time, from the official client over stdio. */
export async function measure() {
  const { call } = await project({ ...manyTools(5000), 'class2mcp.config.json': { search: true } }).serve();
  const search = async (query) => {
    const { structuredContent } = await call('search_tools', { query });
    if (structuredContent.tools.length !== 10) throw new Error(`"${query}" did not find ten tools.`);
  };
  const plain = async () => {
    if ((await call('sales_order_read', { id: 'o1' })).isError) throw new Error('The plain call failed.');
  };
  const rows = { 'first search, which builds the index': ms(await timed(() => search('order'))) };
  for (let n = 0; n < ROUNDS; n++) await plain();
  for (const [label, queryAt] of Object.entries(QUERIES)) {
    const [searches, calls] = [[], []];
    for (let n = 0; n < ROUNDS; n++) {
      searches.push(await timed(() => search(queryAt(n))));
      calls.push(await timed(plain));
    }
    rows[label] =
      `${ms(median(searches))} = ${(median(searches) / median(calls)).toFixed(1)} plain calls of ${ms(median(calls))}`;
  }
  return rows;
}
