import { isIPv6 } from 'node:net';
import { isSecretField } from '../page/fields.js';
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

/** The fields before the password, in the one form that a database is likely to take all their spellings for. */
function accountOf(fields: Record<string, string>): string {
  const naming = Object.values(fields).slice(0, Math.max(Object.keys(fields).findIndex(isSecretField), 1));
  return naming
    .map((value) =>
      value
        .normalize('NFKD')
        .replaceAll(/[\p{M}\p{C}\s]/gu, '')
        .toLowerCase(),
    )
    .join('\n');
}

/** Counts before the application is asked, so that guesses sent at once cannot pass the limit. */
export async function countGuess(records: Records, fields: Record<string, string>, address?: string): Promise<Guess> {
  const fromAddress = await records.count(`address:${networkOf(address)}`, ADDRESS.windowMs);
  if (fromAddress.calls > ADDRESS.guesses) return { waitMs: fromAddress.resetMs };
  const account = accountOf(fields);
  const { calls, resetMs } = await records.count(`account:${account}`, ACCOUNT.windowMs);
  const windowEnd = Date.now() + resetMs;
  // A count cannot be taken back, so a right password records how much of it no longer matters.
  const forgiven = (await records.get<number>(`forgiven:${account}`)) ?? 0;
  if (calls - forgiven > ACCOUNT.guesses) return { waitMs: resetMs };
  return { wasRight: () => records.set(`forgiven:${account}`, calls, windowEnd - Date.now()) };
}
