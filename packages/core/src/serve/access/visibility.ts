import type { McpContext } from '../../api/context.js';
import type { EntryName, ServeOptions } from '../../api/options/options.js';
import type { Awaitable } from '../../api/json.js';
import { logFailure } from '../telemetry/failure-log.js';
import type { Caller } from './caller.js';

/** A tool, resource or prompt, as far as access goes. */
export interface GuardedEntry extends EntryName {
  scopes?: readonly string[];
}

/** `hidden` is refused as unknown, whatever its scopes, so that a challenge does not give it away. */
export type Access = 'allowed' | 'hidden' | 'needs-scopes';

type Visible = ServeOptions['visible'];

export function hasScopes({ local, auth }: Caller, scopes: readonly string[] | undefined): boolean {
  if (!scopes || local) return true;
  const held = auth?.scopes;
  return scopes.every((scope) => Array.isArray(held) && held.includes(scope));
}

/** A rule that throws, or gives no answer, hides the entry. */
async function isVisible(
  { kind, name }: EntryName,
  caller: Caller,
  context: McpContext,
  visible: NonNullable<Visible>,
): Promise<boolean> {
  try {
    return Boolean(await visible({ kind, name }, context));
  } catch (error) {
    logFailure({ event: 'visible-failed', kind, name, caller, error });
    return false;
  }
}

/** Whether this caller may use an entry: call, read, get, complete or subscribe. At once, if there is no `visible`. */
export function accessTo(
  entry: GuardedEntry,
  caller: Caller,
  context: McpContext,
  visible: Visible,
): Awaitable<Access> {
  const byScopes = hasScopes(caller, entry.scopes) ? 'allowed' : 'needs-scopes';
  return visible ? isVisible(entry, caller, context, visible).then((shown) => (shown ? byScopes : 'hidden')) : byScopes;
}

/** The entries to list for this caller. The same array comes back if that is all of them, so a cache can key on it. */
export function entriesFor<Entry extends GuardedEntry>(
  entries: readonly Entry[],
  caller: Caller,
  context: McpContext,
  visible: Visible,
): Awaitable<readonly Entry[]> {
  const orAll = (kept: Entry[]): readonly Entry[] => (kept.length === entries.length ? entries : kept);
  const scoped = entries.filter((entry) => hasScopes(caller, entry.scopes));
  if (!visible) return orAll(scoped);
  return Promise.all(scoped.map((entry) => isVisible(entry, caller, context, visible))).then((shown) =>
    orAll(scoped.filter((_, at) => shown[at])),
  );
}
