import { isIPv6 } from 'node:net';
import { accountFields } from '../page/fields.js';
import type { Records } from '../records.js';

const ACCOUNT = { guesses: 10, windowMs: 15 * 60_000 };
const ADDRESS = { guesses: 60, windowMs: 60_000 };

/** Either how long to wait, or what to call if the guess turns out right. */
export type Guess = { waitMs: number } | { waitMs?: undefined; wasRight(): Promise<void> };

/** One subscriber has a whole /64 of IPv6 addresses. */
function networkOf(address = 'unknown'): string {
  if (!isIPv6(address)) return address;
  const [head = [], tail = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups
    .slice(0, 4)
    .map((group) => Number.parseInt(group, 16))
    .join(':');
}

/** The one form that a database is likely to take all the spellings of a name for. */
const plainSpelling = (name: string): string =>
  name
    .normalize('NFKD')
    .replaceAll(/[\p{M}\p{C}\s]/gu, '')
    .toLowerCase();

/** Counts before the application is asked, so that guesses sent at once cannot pass the limit. */
export async function countGuess(records: Records, fields: Record<string, string>, address?: string): Promise<Guess> {
  const fromAddress = await records.count(`address:${networkOf(address)}`, ADDRESS.windowMs);
  if (fromAddress.calls > ADDRESS.guesses) return { waitMs: fromAddress.resetMs };
  const account = accountFields(Object.keys(fields))
    .map((field) => plainSpelling(fields[field]!))
    .join('\n');
  const { calls, resetMs } = await records.count(`account:${account}`, ACCOUNT.windowMs);
  const windowEnd = Date.now() + resetMs;
  // A count cannot be taken back, so right passwords are counted apart. One clears no wrong guess, since "änn" and
  // "ann" share a count and may be two people.
  const right = async (): Promise<number> => (await records.get<number>(`right:${account}`)) ?? 0;
  if (calls - (await right()) > ACCOUNT.guesses) return { waitMs: resetMs };
  return { wasRight: async () => records.set(`right:${account}`, (await right()) + 1, windowEnd - Date.now()) };
}
