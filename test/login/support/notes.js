import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMcpApp } from '@class2mcp/core';
import { login } from '@class2mcp/login';
import { UnsecuredJWT } from 'jose';
import { originOf } from '../../production/support/bank.js';
import { onCleanup } from '../../support/lifetime.js';
import { project } from '../../support/project.js';

export const PASSWORD = 'right "horse" & staple';
export const SECRET = 'a secret that only these tests use, ever';

const SOURCE = `import { Controller, Get, Post } from '@nestjs/common';
import { McpContext, McpTool } from '@class2mcp/core';
@Controller('notes')
export class NotesController {
  @McpTool({ name: 'mine' }) @Get('mine') mine() {}
  @McpTool({ name: 'echo' }) @Get('echo') echo() {}
  @McpTool({ name: 'add' }) @Post('add') add() {}
  @McpTool({ name: 'locked' }) @Post('locked') locked() {}
}
export class Desk {
  @McpTool({ name: 'whoami' }) whoami({ auth }: McpContext): string { return [auth?.extra?.sub, ...auth!.scopes].join(' '); }
  @McpTool({ name: 'read', scopes: ['notes:read'] }) read(): string { return 'read'; }
  @McpTool({ name: 'purge', scopes: ['notes:admin'] }) purge(): string { return 'purged'; }
}`;

let building;

async function buildCatalog() {
  const notes = project({ 'src/notes.ts': SOURCE });
  await notes.succeed(notes.cli('build', 'src/notes.ts', '--out', 'src/catalog.ts'));
  await notes.tsc();
  return (await import(pathToFileURL(join(notes.dir, 'dist/catalog.js')).href)).default;
}

/** An application with accounts. It takes a JWT, Basic, or a session cookie that is good for one request. */
export function notesApplication() {
  const app = { passes: new Map(), renewals: new Map(), issued: [], requests: [], failing: {}, lifetime: 600 };
  /** By URL, in place of the usual answer. Each gets the response, and gives a status and a body. */
  app.answers = {};
  app.times = (line) => app.requests.filter((request) => request.line === line).length;

  function issue(map, user, value = randomUUID()) {
    map.set(value, user);
    app.issued.push(value);
    return value;
  }
  function tokensFor(user) {
    const jwt = new UnsecuredJWT({ jti: randomUUID(), exp: Math.floor(Date.now() / 1000) + app.lifetime }).encode();
    return { pass: issue(app.passes, user, jwt), renewal: issue(app.renewals, user) };
  }
  function userOf({ authorization = '', cookie = '' }, response) {
    const [scheme, value] = authorization.split(' ');
    if (scheme === 'Basic') return atob(value).endsWith(`:${PASSWORD}`) && atob(value).split(':')[0];
    if (scheme) return app.passes.get(value);
    const sid = /\bsid=([\w-]+)/.exec(cookie)?.[1];
    const user = app.passes.get(sid);
    if (app.passes.delete(sid)) response.setHeader('set-cookie', `sid=${issue(app.passes, user)}; HttpOnly`);
    return user;
  }
  function answer({ method, url, headers }, text, response) {
    const body = headers['content-type']?.includes('json')
      ? JSON.parse(text)
      : Object.fromEntries(new URLSearchParams(text));
    if (app.failing[url]) return [app.failing[url], { text }];
    if (app.answers[url]) return app.answers[url](response);
    if (url === '/login') return body.password === PASSWORD ? [200, tokensFor(body.email)] : [401, {}];
    if (url === '/renew') {
      const user = app.renewals.get(body.renewal);
      return app.renewals.delete(body.renewal) ? [200, tokensFor(user)] : [401, {}];
    }
    if (url === '/session') {
      response.setHeader('set-cookie', [
        `sid=${issue(app.passes, body.password === PASSWORD && body.email)}`,
        'theme=dark',
      ]);
      return [302, {}];
    }
    const user = userOf(headers, response);
    if (!user) return [headers.cookie ? 302 : 401, {}];
    if (url === '/notes/locked') return [401, { reason: 'Wrong combination' }];
    return [method === 'POST' ? 201 : 200, url === '/notes/echo' ? headers : { user }];
  }
  app.server = createServer(async (request, response) => {
    const { method, url, headers, socket } = request;
    app.requests.push({ line: `${method} ${url}`, headers, address: socket.remoteAddress });
    const [status, body] = answer(request, Buffer.concat(await request.toArray()).toString(), response);
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  return app;
}

const bearerOf = ({ body }) => ({ headers: { Authorization: `Bearer ${body.pass}` }, state: body.renewal });

export const WITH_JWT = {
  signIn: async (fields, app) => ({
    subject: fields.email,
    scopes: ['notes:read'],
    ...bearerOf(await app.post('/login', fields)),
  }),
  refresh: async (renewal, app) => bearerOf(await app.post('/renew', { renewal })),
};

export const WITH_COOKIE = {
  check: '/me',
  async signIn(fields, app) {
    const { cookie } = await app.post('/session', new URLSearchParams(fields));
    return { subject: fields.email, headers: { cookie } };
  },
};

/** One node of the server, in this process. */
export async function openNode(application, loginOptions, options) {
  const catalog = await (building ??= buildCatalog());
  const node = await createMcpApp({
    catalog,
    name: 'Notes',
    routes: { app: application.server },
    auth: login(loginOptions),
    ...options,
  });
  onCleanup(node.close);
  return node;
}

/** Serves on loopback. Requests go to each of `nodes` in turn, after passing through what `host` makes of them. */
export async function serveNotes(loginOptions = WITH_JWT, options = {}, { host = (handler) => handler } = {}) {
  const site = { application: notesApplication(), nodes: [] };
  let turn = 0;
  const balance = (...args) => site.nodes[turn++ % site.nodes.length].nodeHandler(...args);
  site.url = `${await originOf(createServer(host(balance)))}/mcp`;
  site.addNode = async (more) =>
    site.nodes.push(await openNode(site.application, { url: site.url, ...loginOptions }, { ...options, ...more }));
  await site.addNode();
  return site;
}
