import type { AuthInfo } from '@modelcontextprotocol/server';
import type { AuthOptions } from '../../api/options/options.js';
import { type Awaitable, isRecord } from '../../api/json.js';
import { IssuerUnavailable, TokenRefused } from './token-errors.js';

const OUTAGE = /^(?:ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|E(?:HOST|NET)UNREACH|UND_ERR_|ERR_JWKS_TIMEOUT|server_error$)/;
const DEADLINE_MS = 5000;

function inTime(answer: Awaitable<AuthInfo>): Awaitable<AuthInfo> {
  if (!isRecord(answer) || !('then' in answer)) return answer;
  let timer: NodeJS.Timeout;
  const late = new Promise<never>((_, reject) => {
    timer = setTimeout(
      () => reject(new DOMException(`No answer came in ${DEADLINE_MS} ms.`, 'TimeoutError')),
      DEADLINE_MS,
    );
  });
  return Promise.race([answer, late]).finally(() => clearTimeout(timer));
}

/** Whether `verify` failed to reach its own service, rather than refused the token. */
function isOutage(error: unknown, depth = 0): boolean {
  if (!isRecord(error) || depth > 4) return false;
  const { name, message, code, cause } = error;
  if (name === 'TimeoutError' || (name === 'TypeError' && message === 'fetch failed')) return true;
  return (typeof code === 'string' && OUTAGE.test(code)) || isOutage(cause, depth + 1);
}

function sameResource(claimed: URL | string, resource: string): boolean {
  const plain = (url: URL | string): string | undefined => URL.parse(String(url))?.href.replace(/\/?(?:#.*)?$/, '');
  return plain(claimed) === plain(resource);
}

/** Runs the user's `verify`, and holds its answer to the expiry and the resource that it states. */
export function createCustomVerifier(
  verify: NonNullable<AuthOptions['verify']>,
  resource: string,
): (token: string) => Promise<AuthInfo> {
  return async (token) => {
    let info: AuthInfo;
    try {
      info = await inTime(verify(token));
    } catch (cause) {
      if (isOutage(cause)) throw new IssuerUnavailable('auth.verify could not reach its service.', { cause });
      throw new TokenRefused('The token is not valid.');
    }
    if (!isRecord(info)) throw new TokenRefused('The token is not valid.');
    if (!Array.isArray(info.scopes)) throw new TypeError('auth.verify must return "scopes" as an array, or throw.');
    if (info.expiresAt !== undefined && !(info.expiresAt * 1000 > Date.now())) {
      throw new TokenRefused('The token has expired.');
    }
    if (info.resource && !sameResource(info.resource, resource)) {
      throw new TokenRefused('The token is for another resource.');
    }
    return info.token ? info : { ...info, token };
  };
}
