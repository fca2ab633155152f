import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import fc from 'fast-check';
import { onCleanup, until } from '../../../../test/support/lifetime.js';
import { createRouteCaller } from '../../dist/call/routes/caller.js';

const argument = (name, place) => ({
  from: 'argument',
  field: { name, shape: { kind: 'any' }, required: false },
  place,
});
const route = (verb, path, more) => ({ framework: 'nest', verb, path, ...more });
const tool = (name, address, ...parameters) => ({
  kind: 'tool',
  name,
  label: `A.${name}`,
  class: 0,
  route: address,
  parameters,
});

const TOOLS = {
  echo: tool(
    'echo',
    route('GET', '/echo/:id'),
    argument('id', { in: 'path', key: 'id' }),
    argument('q', { in: 'query', key: 'q' }),
    argument('more', { in: 'query' }),
  ),
  post: tool('post', route('POST', '/echo'), argument('body', { in: 'body' })),
  versioned: tool('versioned', route('GET', '/echo', { versions: ['2'] })),
  act: tool('act', route('GET', '/act/:what'), argument('what', { in: 'path', key: 'what' })),
};
const HIDDEN = ['/echo/hidden', '/echo/é', '/echo/:id/keys', '/*'].map((path) => ({
  ...route('GET', path),
  label: 'B.b',
}));
const entries = Object.values(TOOLS);
const catalog = {
  data: { entries, types: [], routes: [...entries.map(({ route: own, label }) => ({ ...own, label })), ...HIDDEN] },
  classes: [],
  libraries: {},
};

const storage = new AsyncLocalStorage();
const seen = { open: 0 };
const reply = (status, headers, body) => (response) => response.writeHead(status, headers).end(body);
const hold = (response) => {
  seen.open++;
  response.on('close', () => seen.open--);
};
const ACTS = {
  missing: reply(404, { 'content-type': 'application/json' }, '{"message":"Gone"}'),
  broken: reply(500, { 'content-type': 'text/plain' }, 'swordfish'),
  moved: reply(302, { location: '/login' }),
  empty: reply(204),
  latin: reply(200, { 'content-type': 'text/csv; charset=ISO-8859-1' }, Buffer.from([0xe9])),
  bytes: reply(200, {}, Buffer.from([0xff, 0])),
  big: reply(200, { 'content-type': 'application/json' }, '{"id":9007199254740993}'),
  zipped: reply(200, { 'content-type': 'text/plain', 'content-encoding': 'gzip' }, gzipSync('small')),
  bomb: reply(200, { 'content-type': 'text/plain', 'content-encoding': 'gzip' }, gzipSync('a'.repeat(1e6))),
  hang: hold,
  endless(response) {
    hold(response);
    const pour = () => {
      while (response.write('a'.repeat(1000)));
    };
    response.on('drain', pour);
    pour();
  },
  slam(response) {
    response.writeHead(400, { 'content-type': 'text/plain' }).end('Bad');
    response.socket?.destroy();
  },
  half(response) {
    response.writeHead(200, { 'content-length': 10 }).write('a', () => response.destroy());
  },
};

async function listener(request, response) {
  const act = ACTS[request.url.replace('/act/', '')];
  if (act) return act(response);
  const { url, headers, socket } = request;
  const [store, body] = [storage.getStore(), Buffer.concat(await request.toArray()).toString()];
  const echo = { url, headers, body, store, address: socket.remoteAddress };
  reply(200, { 'content-type': 'application/json' }, JSON.stringify(echo))(response);
}

function callerWith(options) {
  const caller = createRouteCaller(catalog, options, { maxResultBytes: 100_000 });
  onCleanup(() => caller.close());
  const call = (name, args = {}, context = {}) =>
    caller.call(TOOLS[name], args, { signal: new AbortController().signal, ...context });
  return { ...caller, call, echo: async (...given) => (await call(...given)).value };
}

const failure = (promise) =>
  promise.then(
    (value) => expect.fail(`gave ${JSON.stringify(value)}`),
    (error) => error,
  );

async function listening() {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}` };
}

describe('a call to a route', () => {
  const caller = {
    address: '203.0.113.7',
    headers: new Headers({ authorization: 'Bearer a', 'x-tenant': 't', cookie: 'c' }),
  };

  for (const [way, target] of Object.entries({
    'in memory': async () => ({ app: createServer(listener) }),
    'to a URL': async () => ({ url: (await listening()).url }),
  })) {
    describe(way, () => {
      let routes;
      const act = (what, context) => routes.call('act', { what }, context);
      before(
        async () =>
          (routes = callerWith({
            ...(await target()),
            forwardHeaders: ['X-Tenant'],
            headers: () => ({ 'X-Key': 'k' }),
          })),
      );

      it('keeps any text inside its own path segment and query key', () =>
        fc.assert(
          fc.asyncProperty(fc.string({ unit: fc.constantFrom(...'ab/\\?#&=%+;. \r\n\0é😀[]') }), async (text) => {
            const url = new URL(
              (await routes.echo('echo', { id: `x${text.replaceAll('.', '')}`, q: text })).url,
              'http://host',
            );
            expect(url.pathname.split('/').map(decodeURIComponent)).to.deep.equal([
              '',
              'echo',
              `x${text.replaceAll('.', '')}`,
            ]);
            expect([...url.searchParams]).to.deep.equal([['q', text]]);
          }),
          { seed: 1 },
        ));
      it('refuses a value that leaves the route', async () => {
        for (const id of ['', '.', '..', 'a/../hidden', 'hidden', 'HIDDEN', 'é', '\ud800']) {
          expect((await failure(routes.call('echo', { id }))).name, id).to.equal('ToolError');
        }
      });
      it('lets no open object stand in for an argument', async () => {
        expect((await failure(routes.call('echo', { id: 1, more: { q: 'x' } }))).message).to.match(/more\.q/);
        expect((await routes.echo('echo', { id: 1e21, more: { a: [1, 2], b: null } })).url).to.equal(
          `/echo/1${'0'.repeat(21)}?a=1&a=2`,
        );
      });
      it('sends no key that could change the verb', async () => {
        expect((await failure(routes.call('post', { body: { _method: 'DELETE' } }))).message).to.match(/_method/);
      });
      it('sends a body as JSON, whatever its keys', async () => {
        const body = '{"__proto__":{"a":1},"é":[null]}';
        expect((await routes.echo('post', { body: JSON.parse(body) })).body).to.equal(body);
      });
      it('passes on only the headers that it was told to', async () => {
        const { headers } = await routes.echo('post', {}, caller);
        expect(headers).to.include({ 'x-tenant': 't', 'x-key': 'k' }).and.not.have.property('cookie');
        expect(headers.authorization).to.equal(way === 'in memory' ? 'Bearer a' : undefined);
      });
      it("shows each caller's own address", async () => {
        for (const address of ['203.0.113.7', '2001:db8::1', '203.0.113.7']) {
          const echo = await routes.echo('post', {}, { address });
          expect(way === 'in memory' ? echo.address : echo.headers['x-forwarded-for']).to.equal(address);
        }
      });
      it("gives the application none of the caller's async context", async () => {
        expect(
          await storage.run('mine', () => routes.echo('post', {}, { address: '203.0.113.9' })),
        ).not.to.have.property('store');
      });
      it('gives text, bytes and nothing as what they are', async () => {
        expect(await act('latin')).to.deep.equal({ kind: 'text', text: 'é' });
        expect(await act('zipped')).to.deep.equal({ kind: 'text', text: 'small' });
        expect(await act('bytes')).to.deep.equal({
          kind: 'bytes',
          bytes: Buffer.from([0xff, 0]),
          mimeType: 'application/octet-stream',
        });
        expect(await act('empty')).to.deep.equal({ kind: 'empty', status: 204 });
        expect((await act('big')).text).to.equal('{"id":9007199254740993}');
      });
      it('shows a 4xx and a redirect, and leaves a 5xx to be masked', async () => {
        expect(await failure(act('missing'))).to.include({
          name: 'ToolError',
          message: 'HTTP 404 Not Found: {"message":"Gone"}',
        });
        expect((await failure(act('moved'))).message).to.match(/302.*\/login/);
        expect((await failure(act('broken'))).name).to.equal('Error');
      });
      it('keeps a response whose socket is destroyed at once, and reports one that is cut off', async () => {
        expect((await failure(act('slam'))).message).to.equal('HTTP 400 Bad Request: Bad');
        expect((await failure(act('half'))).message).to.match(/may have run/);
      });
      it('hangs up on a response that is too large', async () => {
        for (const what of ['endless', 'bomb']) expect((await failure(act(what))).message).to.match(/maxResultBytes/);
        await until(() => seen.open === 0, 'the response to close');
      });
      it('hangs up when the call is cancelled', async () => {
        const controller = new AbortController();
        const pending = failure(act('hang', { signal: controller.signal }));
        await until(() => seen.open === 1, 'the request');
        controller.abort(new Error('Stop'));
        expect((await pending).message).to.equal('Stop');
        await until(() => seen.open === 0, 'the response to close');
      });
      it('keeps calls in flight apart', async () => {
        const ids = Array.from({ length: 200 }, (_, id) => id);
        const urls = await Promise.all(ids.map(async (id) => (await routes.echo('echo', { id })).url));
        expect(urls).to.deep.equal(ids.map((id) => `/echo/${id}`));
      });
    });
  }

  it("writes a query for Fastify's own parser", async () => {
    const require = createRequire(new URL('../../../../examples/nest/', import.meta.url));
    for (const [routerOptions, q] of [
      [{}, '{"a":[1]}'],
      [{ querystringParser: require('qs').parse }, { a: ['1'] }],
    ]) {
      const app = require('fastify')({ routerOptions }).get('/echo/:id', async ({ query, ip }) => ({ ...query, ip }));
      expect(await callerWith({ app }).echo('echo', { id: 1, q: { a: [1] } }, caller)).to.deep.equal({
        q,
        ip: caller.address,
      });
    }
  });
  it('opens no socket to an application that listens', async () => {
    const { server } = await listening();
    let connections = 0;
    server.on('connection', () => connections++);
    expect((await callerWith({ app: async () => server }).echo('post')).url).to.equal('/echo');
    expect(connections).to.equal(0);
  });
  it('does not pass an HTTP caller with no address off as local', async () => {
    expect((await callerWith({ app: listener }).echo('post', {}, { headers: new Headers() })).address).to.equal(
      '0.0.0.0',
    );
  });
  it("puts a URL's path, the prefix and the version in front", async () => {
    const { echo } = callerWith({ url: `${(await listening()).url}/base/`, prefix: 'api/v1/' });
    expect([(await echo('post')).url, (await echo('versioned')).url]).to.deep.equal([
      '/base/api/v1/echo',
      '/base/api/v2/echo',
    ]);
  });
  it('refuses a slash that a proxy could decode into another route', async () => {
    const { call } = callerWith({ url: (await listening()).url });
    expect((await failure(call('echo', { id: '1/keys' }))).message).to.match(/another route/);
  });
  it('says that a URL cannot be reached, without its password', async () => {
    const { server, url } = await listening();
    await once(server.close(), 'close');
    const error = await failure(callerWith({ url: url.replace('//', '//user:swordfish@') }).call('post'));
    expect(error.message).to.equal(
      'Could not reach the application at routes.url (ECONNREFUSED). The request was not sent.',
    );
  });
  it('stops the start for options that cannot work', async () => {
    const url = 'http://127.0.0.1:3000';
    for (const [options, code] of [
      [undefined, 'routes-missing'],
      [{ app: {} }, 'invalid-routes'],
      [{ app: async () => {} }, 'invalid-routes'],
      [{ app: () => Promise.reject(new Error('No database')) }, 'routes-app-failed'],
      [{ app: listener, url }, 'invalid-routes'],
      [{ url: 'localhost:3000' }, 'invalid-routes'],
      [{ url, forwardHeaders: ['Authorization'] }, 'invalid-routes'],
      [{ app: listener, forwardHeaders: ['X-HTTP-Method-Override'] }, 'invalid-routes'],
    ]) {
      expect((await failure(callerWith(options).check())).code, JSON.stringify(options)).to.equal(code);
    }
  });
});
