import {
  type ApplicationResponse,
  type AuthProvider,
  type CallContext,
  logFailure,
  ToolError,
} from '@class2mcp/core/internal';
import type { Accounts } from './accounts.js';
import { cookieAfter } from './cookies.js';
import { maskedResponse } from './secrets.js';
import type { SignIn, SignIns } from './sign-ins.js';

/** Sending one of these twice does no more than sending it once. */
const REPEATABLE = /^(?:GET|HEAD|OPTIONS|PUT|DELETE)$/i;
/** More than two are needed only where calls overlap, and each uses a cookie up. */
const MAX_SENDS = 8;

export interface SenderParts {
  signIns: SignIns;
  /** Absent without the option `check`. */
  check: Accounts['check'] | undefined;
  onEnded(this: void, auth: NonNullable<CallContext['auth']>): void;
}

const logUnavailable = (error: unknown): string => logFailure({ event: 'sign-in-unavailable', error });

function unavailable(error: unknown): never {
  const reference = logUnavailable(error);
  throw new ToolError(`The sign-in cannot be checked or renewed just now. Try again later. Reference: ${reference}`);
}

const sameCredential = (a: SignIn, b: SignIn): boolean =>
  a.generation === b.generation && a.credential.headers['cookie'] === b.credential.headers['cookie'];

/** Sends a tool's request with its caller's credential, and deals with that credential's death. */
export function createSender({ signIns, check, onEnded }: SenderParts): AuthProvider['sendAsCaller'] {
  /** Whether the answer may be about the credential, and not about the request. */
  const isDoubtful = ({ status }: ApplicationResponse): boolean =>
    status === 401 || (check !== undefined && (status === 403 || (status >= 300 && status < 400)));

  /** Never rejects, since the route has run and its result must not be lost. */
  async function rollCookie(sent: SignIn, response: ApplicationResponse): Promise<SignIn> {
    const { credential } = sent;
    const set = response.headers['set-cookie'];
    if (!set || !credential.headers['cookie']) return sent;
    try {
      const now = await signIns.find(sent.id);
      // A refusal of a cookie that has since been replaced must not spoil the new one.
      if (now?.generation !== sent.generation || (isDoubtful(response) && !sameCredential(now, sent))) return sent;
      const cookie = cookieAfter(now.credential.headers['cookie'], set);
      if (cookie !== now.credential.headers['cookie']) await signIns.keepCookie(now, cookie);
      return { ...now, credential: { ...credential, headers: { ...credential.headers, cookie } } };
    } catch (error) {
      logUnavailable(error);
      return sent;
    }
  }

  /** A check that fails shows nothing, so the route's own answer stands. */
  async function failsCheck(signIn: SignIn, address: string | undefined): Promise<boolean> {
    try {
      const { headers } = signIn.credential;
      const alive = await check!(headers, address);
      if (alive && alive['cookie'] !== headers['cookie']) await signIns.keepCookie(signIn, alive['cookie']!);
      return !alive;
    } catch (error) {
      logUnavailable(error);
      return false;
    }
  }

  return async <Response extends ApplicationResponse>(
    { verb, headers, context }: Parameters<AuthProvider['sendAsCaller']>[0],
    send: (headers: Record<string, string>) => Promise<Response>,
  ): Promise<Response> => {
    const { auth, address } = context;
    const id = auth?.extra?.['signIn'];
    // The owner of the process, over stdio or `app.call`, has no sign-in and no token of ours.
    if (!auth || typeof id !== 'string') return send(headers);
    const { authorization, ...others } = headers;
    const base = authorization?.includes(auth.token ?? '') ? others : headers;

    function ended(): never {
      onEnded(auth!);
      throw new ToolError('The application has ended this sign-in. The person must sign in again.');
    }

    async function attempt(signIn: SignIn): Promise<[Response, SignIn]> {
      const response = await send({ ...base, ...signIn.credential.headers });
      return [maskedResponse(response, signIn), await rollCookie(signIn, response)];
    }

    let signIn = (await signIns.findFresh(id, address).catch(unavailable)) ?? ended();
    let refreshed = false;
    for (let sends = 1; ; sends++) {
      const [response, used] = await attempt(signIn);
      if (!isDoubtful(response) || (check && !(await failsCheck(used, address)))) return response;
      let next = (await signIns.find(id).catch(unavailable)) ?? ended();
      // Otherwise another call has replaced the credential meanwhile.
      if (sameCredential(next, used)) {
        if (refreshed && !check) return response;
        if (refreshed) return signIns.end(id).then(ended, unavailable);
        next = (await signIns.refresh(next, address).catch(unavailable)) ?? ended();
      }
      refreshed ||= next.generation !== used.generation;
      // A route that gave a new cookie may have run, and another call may have used that cookie up before the check.
      const neverRan = check && (refreshed || sameCredential(used, signIn));
      if (sends === MAX_SENDS || !(neverRan || REPEATABLE.test(verb))) return response;
      signIn = next;
    }
  };
}
