import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { messageOf, type Registry } from '@class2mcp/core/internal';
import type { LoadedProject } from '@class2mcp/core/internal/describe';
import { checkJsonSchema } from '@class2mcp/core/internal/run';
import type { PageMessage, PageRequest, Schema, ShownCatalog, TokenRequest } from '../../../page/src/model.js';
import { KEY_HEADER } from '../messages.js';
import { type PageApps, runForPage } from './page-requests.js';
import { getToken } from './page-token.js';

/** The answer is a line of JSON for each notification, and then one for the response. */
async function answerRequest(apps: PageApps, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const gone = new AbortController();
  response.writeHead(200, { 'content-type': 'application/x-ndjson' }).on('close', () => gone.abort());
  const tell = (message: PageMessage): void => {
    if (!response.writableEnded) response.write(`${JSON.stringify(message)}\n`);
    if (!message.method) response.end();
  };
  try {
    await runForPage(apps, (await json(request)) as PageRequest, gone.signal, tell);
  } catch (error) {
    tell({ error: { message: messageOf(error) } });
  }
}

/** Answers the page's routes, apart from the MCP server so that none of its options can open them. Gives the port. */
export async function servePage(
  project: LoadedProject,
  registry: Registry,
  apps: PageApps,
  key: string,
): Promise<number> {
  let catalog: Promise<ShownCatalog> | undefined;
  const describe = async (): Promise<ShownCatalog> =>
    (await import('./shown-catalog.js')).shownCatalog(project, registry);
  const routes = new Map<string | false, (body: never) => Promise<unknown>>([
    ['GET /api/catalog', () => (catalog ??= describe())],
    ['POST /api/check', ({ schema, value }: { schema: Schema; value: unknown }) => checkJsonSchema(schema, value)],
    ['POST /api/token', (request: TokenRequest) => getToken(project, registry, request)],
  ]);
  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = request.headers[KEY_HEADER] === key && `${request.method} ${request.url}`;
    if (route === 'POST /api/request') return answerRequest(apps, request, response);
    const answerRoute = routes.get(route);
    if (!answerRoute) return void response.writeHead(404).end();
    const body = JSON.stringify(
      await answerRoute(request.method === 'POST' ? ((await json(request)) as never) : undefined!),
    );
    response.writeHead(200, { 'content-type': 'application/json' }).end(body);
  }
  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => response.writeHead(500).end(messageOf(error)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
