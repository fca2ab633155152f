import type { AuthInfo } from '@modelcontextprotocol/server';

/** Who makes a call. */
export interface Caller {
  /** What rates are counted by, and what confirmations and sessions are bound to. It holds no secret. */
  readonly id: string;
  readonly auth?: AuthInfo;
  /** After `trustProxy`. */
  readonly address?: string;
  /** Whoever started the process has every scope. */
  readonly local?: true;
}

/** The caller over stdio, and of `app.call`. */
export const LOCAL_CALLER: Caller = { id: 'local', local: true };

function idOf(auth: AuthInfo | undefined, address: string | undefined): string {
  const subject = auth?.extra?.sub ?? auth?.extra?.subject;
  if ((typeof subject === 'string' && subject) || typeof subject === 'number') return `subject:${subject}`;
  if (!auth?.token) return address ? `address:${address}` : 'anonymous';
  // Many people share one client id, and many one address. Without a subject, only the token tells them apart.
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256');
  return `token:${hash.update(auth.token).digest('base64url').slice(0, 22)}`;
}

/** A caller over HTTP, or of a server that we are attached to. */
export function callerOf(auth: AuthInfo | undefined, address?: string): Caller {
  return { id: idOf(auth, address), auth, address };
}

function withoutPort(address: string): string {
  return /^\[(.+)\](?::\d+)?$/.exec(address)?.[1] ?? /^([\d.]+):\d+$/.exec(address)?.[1] ?? address;
}

/**
 * Each proxy appends the address that it heard from, so only the last `trustProxy` entries of `X-Forwarded-For` are
 * not the caller's own invention.
 */
export function addressOf(
  peer: string | undefined,
  forwardedFor: string | null | undefined,
  trustProxy: number,
): string | undefined {
  let address = peer;
  if (trustProxy > 0 && forwardedFor) {
    const hops = forwardedFor.split(',');
    const claimed = withoutPort(hops[Math.max(hops.length - trustProxy, 0)]!.trim());
    if (process.getBuiltinModule('node:net').isIP(claimed)) address = claimed.toLowerCase();
  }
  return address?.startsWith('::ffff:') && address.includes('.') ? address.slice('::ffff:'.length) : address;
}
