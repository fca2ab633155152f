// Gets the page a token: from the config's `login`, or from the application's own login route, which is seldom a tool.
import { messageOf, providerOf, type Registry, type SendToApplication } from '@class2mcp/core/internal';
import type { LoadedProject } from '@class2mcp/core/internal/describe';
import type { ShownCatalog, TokenAnswer, TokenRequest } from '../../../page/src/model.js';

const TIMEOUT_MS = 30_000;
const MAX_SHOWN = 1000;

/** With any other `auth`, only its issuer's tokens get in, and those are pasted. */
export function accessOf(
  { options: { auth } }: LoadedProject,
  { sendToApplication }: Registry,
): ShownCatalog['access'] {
  const provider = providerOf(auth);
  if (provider) return { by: 'login', fields: provider.fields };
  return sendToApplication && !auth ? { by: 'route' } : undefined;
}

async function fromRoute(send: SendToApplication, path: string, body: string): Promise<TokenAnswer> {
  if (!/^\/[!-~]*$/.test(path)) return { problem: 'Give the whole path of the route, such as /api/auth/login.' };
  const headers = { 'content-type': 'application/json', accept: 'application/json' };
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await send({ method: 'POST', path, headers, body, address: '127.0.0.1', host: 'localhost', signal });
  const text = response.body.toString();
  if (response.status < 300) return { body: text };
  return { problem: `The route answered HTTP ${response.status}: ${text.slice(0, MAX_SHOWN)}` };
}

export async function getToken(
  project: LoadedProject,
  registry: Registry,
  request: TokenRequest,
): Promise<TokenAnswer> {
  if (accessOf(project, registry)?.by !== ('path' in request ? 'route' : 'login')) {
    return { problem: 'The config has changed, and gives no token this way.' };
  }
  try {
    if ('path' in request) return await fromRoute(registry.sendToApplication!, request.path, request.body);
    const token = await providerOf(project.options.auth)!.signInDirectly(request.values);
    return token ? { token } : { problem: 'Those details were not accepted.' };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}
