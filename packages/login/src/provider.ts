import { randomBytes } from 'node:crypto';
import {
  type AuthProvider,
  createMemoryStore,
  keepsValues,
  type ProviderSurroundings,
  type SendToApplication,
  type ValueStore,
} from '@class2mcp/core/internal';
import { createAccounts } from './accounts.js';
import { createApplication } from './application.js';
import { accountFields, isSecretField } from './page/fields.js';
import type { Parts } from './parts.js';
import { createRecords } from './records.js';
import { createSeal } from './seal.js';
import { createSender } from './send-as-caller.js';
import { invalidLogin, type Settings } from './settings.js';
import { createSignIns, scopesOf } from './sign-ins.js';

const MAX_MEMORY_BYTES = 128 * 2 ** 20;
const DIRECT_TOKEN_MS = 12 * 3_600_000;

function storeFor({ store }: ProviderSurroundings, settings: Settings): ValueStore {
  if (!store) return createMemoryStore(undefined, MAX_MEMORY_BYTES);
  if (!keepsValues(store)) {
    const fix = 'Add `get`, `set` and `delete` to it, or use `redisStore`.';
    throw invalidLogin('…', 'Sign-ins are kept in the `store`, and this one cannot keep values.', fix);
  }
  if (!settings.secretIsRandom) return store;
  const fix = 'Give every node the same one, of 32 characters or more.';
  throw invalidLogin(
    'secret',
    'With a `store`, a secret is needed, so that each node can read what another wrote.',
    fix,
  );
}

/** What core calls. The OAuth endpoints, and `oidc-provider` with them, are loaded when one is first asked for. */
export function createProvider(settings: Settings): AuthProvider {
  const { issuer, path, url } = settings;
  const seal = createSeal(settings.secret, issuer);
  const ended = new WeakSet<object>();
  const metadataPath = `/.well-known/oauth-authorization-server${path}`;
  const prefix = `${path}/oauth/`;
  let sendToApplication: SendToApplication | undefined;
  const accounts = createAccounts(
    settings,
    createApplication(() => sendToApplication, url.host),
  );
  // Set by `useServer`, which comes before any request.
  let parts: Parts;
  let sender: AuthProvider['sendAsCaller'];
  let endpoints: Promise<AuthProvider['answer']> | undefined;

  return {
    useServer(surroundings) {
      const records = createRecords(storeFor(surroundings, settings), seal);
      const signIns = createSignIns(records, accounts, settings.refresh !== undefined);
      const { name = url.host, scopesInUse } = surroundings;
      parts = { settings, seal, records, accounts, signIns, name, scopesInUse };
      const check = settings.check === undefined ? undefined : accounts.check;
      sender = createSender({ signIns, check, onEnded: (auth) => ended.add(auth) });
      endpoints = undefined;
    },
    useApplication(send) {
      sendToApplication = send;
      if (send || settings.check === undefined) return;
      throw invalidLogin('check', 'It is a route of the application, and `routes` names none.', 'Set `routes`.');
    },
    fields: settings.fields.map((name) => ({
      name,
      isSecret: isSecretField(name) || !accountFields(settings.fields).includes(name),
    })),
    async signInDirectly(values) {
      const [subject, credential] = (await accounts.signIn(values, undefined)) ?? [];
      if (!credential) return undefined;
      const grantId = await parts.signIns.begin({ subject: subject!, clientId: 'class2mcp-dev' }, credential);
      await parts.signIns.confirm(grantId);
      const token = randomBytes(32).toString('base64url');
      const exp = Math.floor((Date.now() + DIRECT_TOKEN_MS) / 1000);
      await parts.records.set(`AccessToken:${token}`, { grantId, exp }, DIRECT_TOKEN_MS);
      return token;
    },
    owns: (asked) => asked === metadataPath || asked.startsWith(prefix),
    async answer(request) {
      endpoints ??= import('./oauth/endpoints.js').then(({ createEndpoints }) => createEndpoints(parts));
      return (await endpoints)(request);
    },
    async verify(token, address) {
      const issued = await parts.records.get<{ grantId: string; exp: number }>(`AccessToken:${token}`);
      if (!issued || issued.exp * 1000 <= Date.now()) return undefined;
      const signIn = await parts.signIns.findFresh(issued.grantId, address);
      if (!signIn) return undefined;
      const extra = { sub: signIn.subject, signIn: signIn.id };
      const resource = new URL(issuer);
      return { token, clientId: signIn.clientId, scopes: scopesOf(signIn), expiresAt: issued.exp, resource, extra };
    },
    hasEnded: (auth) => ended.has(auth),
    sendAsCaller: (request, send) => sender(request, send),
  };
}
