import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { Problem } from '@class2mcp/core/internal';
import type { ShownProblem, Status } from '../../page/src/model.js';
import { readPage } from './page-files.js';
import { createForward } from './proxy/forward.js';
import type { Reloader } from './reloader.js';
import { excerptOf, shownProblem } from './shown-problem.js';

const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

/** The page calls with every scope, so no other origin may use its routes, not even another port of this machine. */
function isAllowed({ headers, method }: IncomingMessage, path: string, isPage: boolean): boolean {
  const { host = '', origin, 'sec-fetch-site': site } = headers;
  if (!LOOPBACK.test(host)) return false;
  if (!isPage) return origin === undefined || LOOPBACK.test(URL.parse(origin)?.host ?? '');
  if (origin !== undefined && origin !== `http://${host}`) return false;
  if (method === 'POST' && headers['content-type'] !== 'application/json') return false;
  return path === '/' || site === undefined || site === 'same-origin' || site === 'none';
}

const withExcerpt = (problem: Problem): ShownProblem => ({ ...shownProblem(problem), excerpt: excerptOf(problem) });

function streamStatus(reloader: Reloader, response: ServerResponse): void {
  const send = (): void => {
    const { loading, serving, problems, crash } = reloader;
    const status: Status = {
      phase: loading ? 'loading' : problems.length > 0 ? 'failed' : 'ready',
      serving: serving?.id,
      loadMs: serving?.loadMs,
      problems: problems.map(withExcerpt),
      crash: crash && { at: crash.at, problems: crash.problems.map(withExcerpt) },
    };
    response.write(`retry: 500\ndata: ${JSON.stringify(status)}\n\n`);
  };
  response.writeHead(200, { 'content-type': 'text/event-stream' }).on('close', () => reloader.off('status', send));
  reloader.on('status', send);
  send();
}

/** The one address that clients and the page know, whichever version is behind it. */
export function createDevServer(reloader: Reloader): Server {
  const { assets, headers } = readPage();
  const forward = createForward(reloader);
  return createServer((request, response) => {
    const path = request.url!.split('?', 1)[0]!;
    const asset = assets.get(path);
    const isApi = path.startsWith('/api/');
    const isPage = isApi || asset !== undefined;
    if (isPage) response.setHeaders(headers);
    if (!isAllowed(request, path, isPage)) {
      response
        .writeHead(403, { 'content-type': 'text/plain' })
        .end('class2mcp dev answers only its own page, on loopback.\n');
    } else if (asset) response.writeHead(200, { 'content-type': asset.type }).end(asset.body);
    else if (path === '/api/status') streamStatus(reloader, response);
    else forward(request, response, isApi).catch(() => response.destroy());
  });
}
