import { randomBytes } from 'node:crypto';
import type { Accounts } from './accounts.js';
import { STEP_MS } from './application.js';
import type { Credential } from './options.js';
import type { Records } from './records.js';

export const SIGN_IN_MS = 30 * 24 * 3_600_000;
/** A sign-in whose code is never exchanged is forgotten soon. */
const UNCONFIRMED_MS = 120_000;
const MAX_PER_SUBJECT = 100;
const MAX_COOKIE_LENGTH = 16_384;
const MAX_EARLY_MS = 30_000;
/** An application whose clock is behind gives credentials that look expired. They still get a try. */
const MIN_USE_MS = 2000;

/** What a person allowed a client. It never changes, so no late write can bring an ended sign-in back. */
interface Grant {
  subject: string;
  clientId: string;
  /** The scopes that the client asked for, if it named any. */
  asked?: string[];
  endsAt: number;
}

interface Kept {
  credential: Credential;
  /** Goes up with each refresh. */
  generation: number;
  /** Goes up with each try at a refresh, also one that fails. It names the lock. */
  turn: number;
  /** When to refresh without waiting for a refusal. */
  dueAt?: number;
}

export interface SignIn extends Grant, Kept {
  id: string;
}

export interface SignIns {
  /** Returns its id. */
  begin(grant: Omit<Grant, 'endsAt'>, credential: Credential): Promise<string>;
  /** Gives it its whole lifetime, once the client has its tokens. */
  confirm(id: string): Promise<void>;
  find(id: string): Promise<SignIn | undefined>;
  /** Like `find`, but refreshes a credential whose time is up. */
  findFresh(id: string, address: string | undefined): Promise<SignIn | undefined>;
  /** Refreshes once, however many ask. Ends the sign-in if that is refused, and rejects if it fails. */
  refresh(signIn: SignIn, address: string | undefined): Promise<SignIn | undefined>;
  keepCookie(signIn: SignIn, cookie: string): Promise<void>;
  end(id: string): Promise<void>;
}

export function scopesOf({ asked, credential: { scopes = [] } }: SignIn): string[] {
  return scopes.filter((scope) => asked?.includes(scope) ?? true);
}

export function createSignIns(records: Records, accounts: Accounts, canRefresh: boolean): SignIns {
  /** A little early, so that a credential does not expire on its way to the application. */
  function dueTime({ expiresAt }: Credential, earliest = 0): number | undefined {
    if (expiresAt === undefined) return undefined;
    const early = canRefresh ? Math.min((expiresAt * 1000 - Date.now()) / 10, MAX_EARLY_MS) : 0;
    return Math.max(expiresAt * 1000 - early, earliest);
  }

  async function save({ id, subject, clientId, asked, endsAt, ...kept }: SignIn, ttlMs: number): Promise<void> {
    await records.set(`credential:${id}`, kept, ttlMs);
    await records.set(`grant:${id}`, { subject, clientId, asked, endsAt }, ttlMs);
  }

  async function find(id: string): Promise<SignIn | undefined> {
    const [grant, kept] = await Promise.all([records.get<Grant>(`grant:${id}`), records.get<Kept>(`credential:${id}`)]);
    if (!grant || !kept) return undefined;
    const { subject, clientId, asked, endsAt } = grant;
    const { credential, generation, turn, dueAt } = kept;
    const signIn = { id, subject, clientId, asked, endsAt, credential, generation, turn, dueAt };
    if (!credential.headers['cookie']) return signIn;
    // A rolled cookie has a record of its own, so that writing it cannot undo a refresh.
    const rolled = await records.get<{ generation: number; cookie: string }>(`cookie:${id}`);
    if (rolled?.generation !== generation) return signIn;
    return { ...signIn, credential: { ...credential, headers: { ...credential.headers, cookie: rolled.cookie } } };
  }

  async function end(id: string): Promise<void> {
    await Promise.all(['grant', 'credential', 'cookie'].map((kind) => records.delete(`${kind}:${id}`)));
  }

  async function runRefresh(old: SignIn, address: string | undefined): Promise<SignIn | null> {
    const keep = async (kept: Omit<Kept, 'turn'>): Promise<SignIn> => {
      const next = { ...kept, turn: old.turn + 1 };
      await records.set(`credential:${old.id}`, next, old.endsAt - Date.now());
      return { ...old, ...next };
    };
    const credential = await accounts.refresh(old.credential, address).catch(async (error: unknown) => {
      // The next turn frees those who wait, and lets the next call try again.
      await keep({ credential: old.credential, generation: old.generation, dueAt: old.dueAt });
      throw error;
    });
    if (!credential) return end(old.id).then(() => null);
    return keep({ credential, generation: old.generation + 1, dueAt: dueTime(credential, Date.now() + MIN_USE_MS) });
  }

  async function refresh(old: SignIn, address: string | undefined): Promise<SignIn | undefined> {
    const next = await records.once(`refresh:${old.id}:${old.turn}`, STEP_MS + 5000, {
      async outcome() {
        const now = await find(old.id);
        return now?.turn === old.turn ? undefined : (now ?? null);
      },
      work: () => runRefresh(old, address),
    });
    if (next?.generation === old.generation) throw new Error('refresh failed for another call.');
    return next ?? undefined;
  }

  return {
    async begin(grant, credential) {
      const id = randomBytes(16).toString('base64url');
      const kept = { credential, generation: 0, turn: 0, dueAt: dueTime(credential) };
      await save({ id, ...grant, endsAt: Date.now() + SIGN_IN_MS, ...kept }, UNCONFIRMED_MS);
      return id;
    },
    async confirm(id) {
      const signIn = await find(id);
      if (!signIn) return;
      await save(signIn, signIn.endsAt - Date.now());
      const name = `subject:${signIn.subject}`;
      const earlier = (await records.get<string[]>(name)) ?? [];
      const grants = await Promise.all(earlier.map((each) => records.get(`grant:${each}`)));
      const ids = [id, ...earlier.filter((_, at) => grants[at])];
      await Promise.all([
        records.set(name, ids.slice(0, MAX_PER_SUBJECT), SIGN_IN_MS),
        ...ids.slice(MAX_PER_SUBJECT).map(end),
      ]);
    },
    find,
    async findFresh(id, address) {
      const signIn = await find(id);
      if (signIn?.dueAt === undefined || signIn.dueAt > Date.now()) return signIn;
      return refresh(signIn, address).catch((error: unknown) => {
        if (signIn.credential.expiresAt! * 1000 <= Date.now()) throw error;
        return signIn;
      });
    },
    refresh,
    async keepCookie({ id, generation, endsAt }, cookie) {
      if (cookie.length > MAX_COOKIE_LENGTH) return;
      await records.set(`cookie:${id}`, { generation, cookie }, endsAt - Date.now());
    },
    end,
  };
}
