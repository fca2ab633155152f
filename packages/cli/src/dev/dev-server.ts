import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { extname } from 'node:path';
import type { Status } from '../../page/src/model.js';
import { createForward } from './proxy/forward.js';
import type { Reloader } from './reloader.js';
import { excerptOf, shownProblem } from './shown-problem.js';

const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;
const MEDIA_TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};
const PAGE_HEADERS = new Map([
  [
    'content-security-policy',
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; media-src data:; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ],
  ['x-content-type-options', 'nosniff'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);

/** By path. A request is only ever looked up here, so it cannot name another file. */
function readAssets(): Map<string, { type: string; body: Buffer }> {
  const folders = ['../../page/assets/', '../page/'].map((path) => new URL(path, import.meta.url));
  const files = folders.flatMap((folder) =>
    readdirSync(folder).map((name) => ({ name, folder, type: MEDIA_TYPES[extname(name)] })),
  );
  return new Map(
    files
      .filter(({ type }) => type)
      .map(({ name, folder, type }) => [
        name === 'index.html' ? '/' : `/page/${name}`,
        { type: `${type}; charset=utf-8`, body: readFileSync(new URL(name, folder)) },
      ]),
  );
}

/** The page calls with every scope, so no other origin may use its routes, not even another port of this machine. */
function isAllowed({ headers, method }: IncomingMessage, path: string, isPage: boolean): boolean {
  const { host = '', origin, 'sec-fetch-site': site } = headers;
  if (!LOOPBACK.test(host)) return false;
  if (!isPage) return origin === undefined || LOOPBACK.test(URL.parse(origin)?.host ?? '');
  if (origin !== undefined && origin !== `http://${host}`) return false;
  if (method === 'POST' && headers['content-type'] !== 'application/json') return false;
  return path === '/' || site === undefined || site === 'same-origin' || site === 'none';
}

function streamStatus(reloader: Reloader, response: ServerResponse): void {
  const send = (): void => {
    const { loading, serving, problems } = reloader;
    const status: Status = {
      phase: loading ? 'loading' : problems.length > 0 ? 'failed' : 'ready',
      serving: serving?.id,
      loadMs: serving?.loadMs,
      problems: problems.map((problem) => ({ ...shownProblem(problem), excerpt: excerptOf(problem) })),
    };
    response.write(`retry: 500\ndata: ${JSON.stringify(status)}\n\n`);
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' }).on('close', () => reloader.off('status', send));
  reloader.on('status', send);
  send();
}

/** The one address that clients and the page know, whichever version is behind it. */
export function createDevServer(reloader: Reloader): Server {
  const assets = readAssets();
  const forward = createForward(reloader);
  return createServer((request, response) => {
    const path = request.url!.split('?', 1)[0]!;
    const asset = assets.get(path);
    const isApi = path.startsWith('/api/');
    const isPage = isApi || asset !== undefined;
    if (isPage) response.setHeaders(PAGE_HEADERS);
    if (!isAllowed(request, path, isPage)) {
      response
        .writeHead(403, { 'content-type': 'text/plain' })
        .end('class2mcp dev answers only its own page, on loopback.\n');
    } else if (asset) response.writeHead(200, { 'content-type': asset.type }).end(asset.body);
    else if (path === '/api/status') streamStatus(reloader, response);
    else forward(request, response, isApi).catch(() => response.destroy());
  });
}
