import { AUTH_PROVIDER, type AuthOptions } from '@class2mcp/core/internal';
import type { LoginOptions } from './options.js';
import { createProvider } from './provider.js';
import { settingsOf } from './settings.js';

/**
 * Makes the `auth` of a server whose application has its own accounts and no authorisation server.
 *
 * @example
 * ```ts
 * const auth = login({
 *   url: 'https://api.example.com/mcp',
 *   async signIn(fields, app) {
 *     const { body } = await app.post('/auth/login', fields);
 *     return { subject: fields.email, headers: { authorization: `Bearer ${body.accessToken}` } };
 *   },
 * });
 * ```
 */
// oxlint-disable-next-line typescript/no-explicit-any -- `state` mostly comes from an untyped body
export function login<const Field extends string = 'email' | 'password', State = any>(
  options: LoginOptions<Field, State>,
): AuthOptions {
  const settings = settingsOf(options as LoginOptions<string, unknown>);
  const auth = { issuer: settings.issuer, resource: settings.issuer, [AUTH_PROVIDER]: createProvider(settings) };
  return auth;
}
