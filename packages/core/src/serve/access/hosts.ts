import { providerOf } from '../../api/auth-provider.js';
import type { ServeOptions } from '../../api/options/options.js';
import { ProjectError, warn } from '../../api/errors/problem.js';

/** A host or an origin. In an entry of an allow list, a part that is left out matches anything. */
interface Site {
  scheme?: string;
  hostname: string;
  port?: string;
}

const SITE = /^(?:([a-z][a-z\d+.-]*):\/\/)?(\[[\da-f:.]+\]|[^\s/\\:@?#[\],]+)(?::(\d{1,5}))?\/?$/;
const DEFAULT_PORTS: Record<string, string> = { http: '80', https: '443' };

function parseSite(text: string): Site | undefined {
  const [, scheme, hostname, port] = SITE.exec(text.toLowerCase()) ?? [];
  if (!hostname) return undefined;
  return { scheme, hostname: hostname.replace(/\.$/, ''), port: port ?? (scheme && DEFAULT_PORTS[scheme]) };
}

function isLoopback(hostname: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

function parseEntry(option: string, entry: string): Site {
  const site = parseSite(/^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(entry) ? `[${entry}]` : entry.trim());
  if (site && /^(?:\*$|\*\.)?[^*]*$/.test(site.hostname)) {
    // Browsers send an international name in its ASCII form.
    const ascii = /[^ -~]/.test(site.hostname) ? URL.parse(`http://${site.hostname}`)?.hostname : undefined;
    return { ...site, hostname: ascii ?? site.hostname };
  }
  throw new ProjectError({
    code: 'invalid-host',
    subject: option,
    message: `${JSON.stringify(entry)} is not a host or an origin.`,
    fix: 'Write it with no path, like "mcp.example.com", "*.example.com" or "https://app.example.com:8443".',
  });
}

function matches(entry: Site, site: Site): boolean {
  const { scheme, hostname, port } = entry;
  const named = hostname.startsWith('*') ? site.hostname.endsWith(hostname.slice(1)) : hostname === site.hostname;
  return named && (!scheme || scheme === site.scheme) && (!port || port === site.port);
}

/** Loopback names always pass: DNS rebinding cannot make a browser send one. */
export function createHostCheck(allowedHosts: readonly string[] = []): (host: string) => boolean {
  const entries = allowedHosts.map((entry): Site => {
    const { scheme, hostname, port } = parseEntry('allowedHosts', entry);
    return { hostname, port: scheme && port === DEFAULT_PORTS[scheme] ? undefined : port };
  });
  let lastAllowed: string | undefined;
  return (host) => {
    if (host === lastAllowed) return true;
    const site = host.includes('/') ? undefined : parseSite(host);
    if (!site || !(isLoopback(site.hostname) || entries.some((entry) => matches(entry, site)))) return false;
    lastAllowed = host;
    return true;
  };
}

/** A list replaces the loopback origins, but for a page that this very server gave out on loopback. */
export function createOriginCheck(allowedOrigins?: readonly string[]): (origin: string, host: string) => boolean {
  const entries = allowedOrigins?.map((entry) => parseEntry('allowedOrigins', entry));
  return (origin, host) => {
    const site = parseSite(origin);
    if (!site?.scheme) return false;
    if (isLoopback(site.hostname) && (!entries || origin === `http://${host}`)) return true;
    return entries?.some((entry) => matches(entry, site)) ?? false;
  };
}

/** Says what is wrong with listening on `host`, if anything is. */
export function warnIfPublic(host: string, { auth, allowedHosts }: ServeOptions): void {
  if (isLoopback(host)) return;
  if (!auth) {
    warn({
      code: 'public-without-auth',
      message: `Listening on ${host} with no auth: anyone who can reach this port can call the tools.`,
      fix: 'Set "auth", or listen on 127.0.0.1.',
    });
  }
  if (!allowedHosts && !providerOf(auth)) {
    warn({
      code: 'no-allowed-hosts',
      message: `Listening on ${host}, but only requests whose Host is a loopback name will be answered.`,
      fix: 'List the names that callers use in "allowedHosts".',
    });
  }
}
