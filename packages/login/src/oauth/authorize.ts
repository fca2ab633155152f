// The authorisation endpoint: it shows the page, and takes its form. Until a password is right, it stores only counts.
import { randomBytes } from 'node:crypto';
import { logFailure, type ProviderReply, type ProviderRequest } from '@class2mcp/core/internal';
import type { Client } from 'oidc-provider';
import { cookiesOf } from '../cookies.js';
import { type FormState, noticePage, signInPage } from '../page/pages.js';
import type { Parts } from '../parts.js';
import { isLoopback } from '../settings.js';
import { BASE_SCOPE } from './adapter.js';
import type { Engine } from './engine.js';
import { countGuess } from './guesses.js';
import { dropOwnResource, formOf } from './messages.js';

const FORM_MS = 3_600_000;
const MAX_QUERY_LENGTH = 12_000;
/** The others belong to OpenID Connect or to extensions, and OAuth has a server ignore what it does not know. */
const PARAMETERS = [
  'client_id',
  'redirect_uri',
  'response_type',
  'state',
  'code_challenge',
  'code_challenge_method',
  'resource',
];
const START_AGAIN = 'Go back to the app that sent you here, and connect again.';

/** A request that `oidc-provider` has found nothing wrong with. */
interface Asking {
  client: Client;
  redirectUri: string;
  codeChallenge: string;
  state: string | undefined;
  /** Those asked for that some tool needs. */
  scopes: string[];
}

const redirect = (location: string): ProviderReply => ({
  status: 303,
  headers: { location, 'cache-control': 'no-store' },
});

export function createAuthorize(engine: Engine, parts: Parts): (request: ProviderRequest) => Promise<ProviderReply> {
  const { settings, seal, records, accounts, signIns } = parts;
  const secure = settings.url.protocol === 'https:';
  // With this prefix, no other subdomain can plant the cookie.
  const cookieName = secure ? '__Host-class2mcp-login' : 'class2mcp-login';
  const browserOf = (request: ProviderRequest): string | undefined =>
    /^[\w-]{22}$/.exec(cookiesOf(request.header('cookie')).get(cookieName) ?? '')?.[0];

  async function examine(query: URLSearchParams): Promise<Asking | ProviderReply> {
    const parameters = new URLSearchParams([...query].filter(([name]) => PARAMETERS.includes(name)));
    if (query.get('prompt') === 'none') parameters.set('prompt', 'none');
    dropOwnResource(parameters, settings.issuer);
    const { oidc, body, response } = await engine.ask('authorize', parameters);
    if (oidc.entities.Interaction) {
      const { redirect_uri: redirectUri, code_challenge: codeChallenge, state } = oidc.params as Record<string, string>;
      const inUse = new Set(parts.scopesInUse());
      const scopes = [...new Set(query.get('scope')?.split(' '))].filter((scope) => inUse.has(scope));
      return { client: oidc.client!, redirectUri: redirectUri!, codeChallenge: codeChallenge!, state, scopes };
    }
    const back = URL.parse(response.get('location') ?? '');
    // Anybody can register any site, so to go there unasked would lend this host's name to a stranger's link.
    if (back && isLoopback(back.hostname)) return redirect(back.href);
    const why = back?.searchParams.get('error_description') ?? (body as Record<string, string>)['error_description'];
    return noticePage(400, 'This sign-in link does not work', START_AGAIN, { detail: why, back });
  }

  function goBack({ redirectUri, state }: Asking, answer: Record<string, string>): ProviderReply {
    const url = new URL(redirectUri);
    for (const [name, value] of Object.entries({ ...answer, ...(state && { state }), iss: settings.issuer })) {
      url.searchParams.set(name, value);
    }
    return redirect(url.href);
  }

  const show = ({ client, redirectUri, scopes }: Asking, form: FormState): ProviderReply =>
    signInPage(
      {
        application: parts.name,
        action: `${settings.path}/oauth/authorize`,
        fields: settings.fields,
        clientName: client.clientName,
        clientSite: URL.parse(client.clientId)?.host,
        destination: new URL(redirectUri),
        scopes,
      },
      form,
    );

  async function open(request: ProviderRequest): Promise<ProviderReply> {
    const query = String(request.query);
    if (query.length > MAX_QUERY_LENGTH) return noticePage(414, 'This sign-in link is too long', START_AGAIN);
    const asking = await examine(request.query);
    if ('status' in asking) return asking;
    // The cookie of an earlier page is kept, so that its form still works.
    const browser = browserOf(request) ?? randomBytes(16).toString('base64url');
    const page = show(asking, { ticket: seal.close(`form:${browser}`, { query, endsAt: Date.now() + FORM_MS }) });
    page.headers['set-cookie'] = `${cookieName}=${browser}; Path=/; HttpOnly; SameSite=Lax${secure ? '; Secure' : ''}`;
    return page;
  }

  async function signIn(
    asking: Asking,
    values: Record<string, string>,
    address?: string,
  ): Promise<ProviderReply | Omit<FormState, 'ticket'>> {
    const caller = { id: address ? `address:${address}` : 'anonymous' };
    const guess = await countGuess(records, values, address);
    if (guess.waitMs !== undefined) {
      logFailure({ event: 'sign-in-limited', caller, message: 'Too many guesses.' });
      const minutes = Math.ceil(guess.waitMs / 60_000);
      const problem = `Too many attempts. Try again in ${minutes} minute${minutes === 1 ? '' : 's'}.`;
      return { status: 429, problem, retryAfter: Math.ceil(guess.waitMs / 1000) };
    }
    const [subject, credential] = (await accounts.signIn(values, address)) ?? [];
    if (!credential) {
      logFailure({ event: 'sign-in-refused', caller, message: 'The application refused the sign-in.' });
      return { status: 400, problem: 'Those details were not accepted. Check them and try again.' };
    }
    await guess.wasRight();
    const { client, redirectUri, codeChallenge, scopes } = asking;
    const grant = { subject: subject!, clientId: client.clientId, asked: scopes.length > 0 ? scopes : undefined };
    const code = new engine.provider.AuthorizationCode({
      client,
      accountId: subject!,
      grantId: await signIns.begin(grant, credential),
      gty: 'authorization_code',
      redirectUri,
      codeChallenge,
      codeChallengeMethod: 'S256',
      resource: settings.issuer,
      scope: BASE_SCOPE,
    });
    return goBack(asking, { code: await code.save() });
  }

  async function submit(request: ProviderRequest): Promise<ProviderReply> {
    const form = await formOf(request);
    const [ticket, browser] = [form.get('_ticket') ?? '', browserOf(request)];
    const fromHere = (request.header('origin') ?? settings.url.origin) === settings.url.origin;
    const opened = browser && fromHere && seal.open<{ query: string; endsAt: number }>(`form:${browser}`, ticket);
    if (!opened || opened.endsAt <= Date.now()) {
      return noticePage(403, 'This page has expired', `${START_AGAIN} Signing in needs cookies.`);
    }
    const asking = await examine(new URLSearchParams(opened.query));
    if ('status' in asking) return asking;
    if (form.has('_cancel')) return goBack(asking, { error: 'access_denied' });
    const values = Object.fromEntries(settings.fields.map((field) => [field, form.get(field) ?? '']));
    const outcome = await signIn(asking, values, request.address).catch((error: unknown) => {
      const reference = logFailure({ event: 'sign-in-unavailable', error });
      return {
        status: 503,
        problem: `Signing in is not possible just now. Try again soon. Reference: ${reference}`,
        retryAfter: 5,
      };
    });
    return 'headers' in outcome ? outcome : show(asking, { ...outcome, ticket, values });
  }

  return (request) => (request.method === 'POST' ? submit(request) : open(request));
}
