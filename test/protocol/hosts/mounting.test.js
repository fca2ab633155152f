import { expect } from 'chai';
import { connectHttp, ERAS, text } from '../../support/clients.js';
import { until } from '../../support/lifetime.js';
import { project } from '../../support/project.js';
import { DESK, person } from '../desk.js';
import { post } from '../wire.js';

const NEST = `class Home { home() { return 'home'; } }
Controller()(Home);
Get('home')(Home.prototype, 'home', Object.getOwnPropertyDescriptor(Home.prototype, 'home'));
class Root {}
Module({ controllers: [Home] })(Root);
async function nest(...adapter) {
  const host = await NestFactory.create(Root, ...adapter, { logger: false });
  host.use(app.nodeHandler);
  await host.listen(0, '127.0.0.1');
  return host.getHttpServer();
}`;

const onExpress = (mount) => `listen(express()${mount}.get('/home', (_, response) => response.send('home')))`;
const onKoa = (before) => `listen(new Koa()${before}.use((ctx, next) => {
  if (ctx.path !== '/mcp') return next();
  ctx.respond = false;
  app.nodeHandler(ctx.req, ctx.res, ctx.request.body);
}).use((ctx) => (ctx.body = 'home')).callback())`;
const onFastify = (body) => `(async (host) => {
  host.get('/home', () => 'home').all('/mcp', (request, reply) => {
    reply.hijack();
    app.nodeHandler(request.raw, reply.raw, ${body});
  });
  await host.listen({ port: 0, host: '127.0.0.1' });
  return host.server;
})(fastify())`;

/** By name: the expression that starts the host, and where it serves MCP. */
const HOSTS = {
  Express: [onExpress('.use(app.nodeHandler)')],
  'Express, after express.json()': [onExpress('.use(express.json(), app.nodeHandler)')],
  'Express, after a raw parser': [onExpress(".use(express.raw({ type: '*/*' }), app.nodeHandler)")],
  'Express, below a prefix': [onExpress(".use('/api', app.nodeHandler)"), '/api/mcp'],
  'Express, at the mount point': [onExpress(".use('/api/mcp', app.nodeHandler)"), '/api/mcp'],
  'Express, as a route': [onExpress(".all('/api/mcp', app.nodeHandler)"), '/api/mcp'],
  Koa: [onKoa('')],
  'Koa, after a body parser': [onKoa('.use(bodyParser())')],
  Fastify: [onFastify('request.body')],
  'Nest on Express': ['nest()'],
  'Nest on Fastify': ['nest(new FastifyAdapter())'],
  'Hono, through fetch': [
    `listen(getRequestListener(new Hono().get('/home', (c) => c.text('home')).all('/api/mcp', (c) => app.fetch(c.req.raw)).fetch))`,
    '/api/mcp',
  ],
};

const MAIN = `import { once } from 'node:events';
import { createServer } from 'node:http';
import { createMcpApp } from '@class2mcp/core';
import { getRequestListener } from '@hono/node-server';
import { bodyParser } from '@koa/bodyparser';
import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import express from 'express';
import fastify from 'fastify';
import { Hono } from 'hono';
import Koa from 'koa';
import { Desk } from './dist/desk.js';

const app = await createMcpApp({ services: [Desk], legacySessions: true, limits: { maxMessageBytes: 10_000 } });
async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return server;
}
${NEST}
const servers = {
  bare: await listen(app.nodeHandler),
  bodyLost: await ${onFastify('undefined')},
  ${Object.entries(HOSTS)
    .map(([name, [start]]) => `${JSON.stringify(name)}: await ${start}`)
    .join(',\n')}
};
console.log(JSON.stringify(Object.entries(servers).map(([name, server]) => [name, server.address().port])));`;

describe('mounted in a host', () => {
  let running, ports;
  const at = (name, path = '/mcp') => `http://127.0.0.1:${ports.get(name)}${path}`;
  before(async () => {
    const desk = project({ ...DESK, 'main.js': MAIN }, { under: import.meta.dirname });
    await desk.tsc();
    running = desk.start('main.js');
    await until(
      () => running.stdout.endsWith('\n'),
      () => `the hosts to start: ${running.stderr}`,
    );
    ports = new Map(JSON.parse(running.stdout));
  });

  for (const [name, [, path]] of Object.entries(HOSTS)) {
    it(`serves calls, streams and questions in ${name}, keeps its checks, and leaves other paths alone`, async () => {
      const url = at(name, path);
      for (const era of ERAS) {
        const { call } = await connectHttp(url, { era, headers: { 'x-tenant': 'acme' }, ...person() });
        const seen = [];
        await call('desk_count', { to: 1 }, { onprogress: (step) => seen.push(step.progress) });
        const results = [await call('desk_echo', { value: 'é' }), await call('desk_tenant'), await call('desk_greet')];
        expect([...results.map(text), ...seen]).to.deep.equal(['é', 'acme', 'Hello Ann', 1]);
      }
      const echo = async (value, headers) =>
        (await post(url, 'tools/call', { name: 'desk_echo', arguments: { value } }, { headers })).status;
      expect([await echo('x'.repeat(20_000)), await echo('x', { origin: 'https://other.example' })]).to.deep.equal([
        413, 403,
      ]);
      expect(await (await fetch(at(name, '/home'))).text()).to.equal('home');
    });
  }

  it('is a whole server by itself', async () => {
    expect((await connectHttp(at('bare'))).tools).to.have.property('desk_add');
    expect((await fetch(at('bare', '/home'))).status).to.equal(404);
  });

  it('says what to do when the host has read the body and not passed it on', async () => {
    expect((await post(at('bodyLost'), 'tools/list')).status).to.equal(500);
    await until(() => running.stderr.includes('third argument'), 'the advice');
  });
});
