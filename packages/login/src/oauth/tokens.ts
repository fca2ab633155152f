// The token and revocation endpoints.
import { logFailure, type ProviderReply, type ProviderRequest } from '@class2mcp/core/internal';
import type { KoaContextWithOIDC } from 'oidc-provider';
import type { Parts } from '../parts.js';
import { scopesOf } from '../sign-ins.js';
import type { Engine } from './engine.js';
import { dropOwnResource, formOf, json, refusal } from './messages.js';

/** A client refreshes once for each call that it has in flight, with one token. All get the same answer. */
const REPLAY_MS = 10_000;
/** How long a used refresh token is remembered, so that its return ends the sign-in. */
const USED_MS = 24 * 3_600_000;
const MAX_REFRESHES_AN_HOUR = 60;

function replyOf({ status, body, response }: KoaContextWithOIDC): ProviderReply {
  const challenge = response.get('www-authenticate');
  return json(status, body || {}, challenge ? { 'www-authenticate': challenge } : undefined);
}

export async function revoke(request: ProviderRequest, engine: Engine): Promise<ProviderReply> {
  return replyOf(await engine.ask('revoke', await formOf(request), request.header('authorization')));
}

export async function token(request: ProviderRequest, engine: Engine, parts: Parts): Promise<ProviderReply> {
  const { settings, records, signIns } = parts;
  const form = await formOf(request);
  const authorization = request.header('authorization');
  dropOwnResource(form, settings.issuer);
  // The sign-in decides the scopes, and the answer states them.
  form.delete('scope');

  async function issue(): Promise<ProviderReply> {
    const context = await engine.ask('token', form, authorization);
    if (context.status !== 200) return replyOf(context);
    const id = context.oidc.grant!.jti;
    if (context.oidc.entities.AuthorizationCode) await signIns.confirm(id);
    const granted = await signIns.find(id);
    return json(200, { ...(context.body as object), scope: (granted && scopesOf(granted).join(' ')) || undefined });
  }

  const name = `RefreshToken:${form.get('refresh_token')}`;
  const old = form.get('grant_type') === 'refresh_token' ? await records.get<{ grantId: string }>(name) : undefined;
  if (!old) return issue();

  // To revoke a token that does not exist checks the client's proof, and does nothing else.
  const proof = await engine.ask('revoke', new URLSearchParams([...form, ['token', 'none']]), authorization);
  if (proof.status !== 200) return replyOf(proof);
  // A credential that has died ends the sign-in now. A client that is refused its new token does not ask again.
  const signIn = await signIns.findFresh(old.grantId, request.address).catch((error: unknown) => {
    logFailure({ event: 'sign-in-unavailable', error });
    return signIns.find(old.grantId);
  });
  if (signIn?.clientId !== proof.oidc.client!.clientId) return issue();

  const turn = `replay:${name}`;
  return records.once(turn, REPLAY_MS, {
    outcome: () => records.get<ProviderReply>(turn),
    async work() {
      const { calls, resetMs } = await records.count(`refreshes:${old.grantId}`, 3_600_000);
      const wait = { 'retry-after': String(Math.ceil(resetMs / 1000)) };
      const reply =
        calls > MAX_REFRESHES_AN_HOUR
          ? refusal(429, 'too_many_requests', 'This sign-in has been refreshed too often.', wait)
          : await issue();
      await records.set(turn, reply, REPLAY_MS);
      if (reply.status !== 200) return reply;
      // Last of all, so that a store that fails half-way leaves the client a token that works.
      await records
        .set(name, { ...old, consumed: Math.floor(Date.now() / 1000) }, USED_MS)
        .catch((error: unknown) => logFailure({ event: 'sign-in-unavailable', error }));
      return reply;
    },
  });
}
