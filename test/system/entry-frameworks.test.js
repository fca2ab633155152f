import { join } from 'node:path';
import { expect } from 'chai';
import { build } from 'esbuild';
import { outside } from '../packaging/outside.js';
import { valueOf } from '../routes/applications.js';
import { connectHttp } from '../support/clients.js';
import { project, root } from '../support/project.js';

/** The entry sets `state` on the container's own instance, so a second one would show. */
const stock = (mark) => `${mark} export class Stock {
  state = 'a second instance';
  @McpTool() read(): string { return this.state; }
}`;
const IMPORTS = `import 'reflect-metadata';\nimport { McpTool } from '@class2mcp/core';\n`;

/** Each serves `GET /api/pots/:id`, or marks a plain method of that name, and has `Stock`. */
const FRAMEWORKS = {
  'Ts.ED': {
    under: 'test/frameworks',
    classes: `import { Controller, Injectable } from '@tsed/di';
import { PathParams } from '@tsed/platform-params';
import { Get } from '@tsed/schema';
@Controller('/pots') export class PotsController { @Get('/:id') find(@PathParams('id') id: string) { return { id }; } }
${stock('@Injectable()')}`,
    main: `import { PlatformExpress } from '@tsed/platform-express';
const platform = await PlatformExpress.bootstrap(class Server {}, { mount: { '/api': [PotsController] }, httpPort: '127.0.0.1:0', logger: { level: 'off' } });
platform.injector.get<Stock>(Stock)!.state = 'ready';
await platform.listen();`,
  },
  LoopBack: {
    under: 'test/frameworks',
    classes: `import { get, param } from '@loopback/rest';
export class PotsController { @get('/pots/{id}') find(@param.path.string('id') id: string) { return { id }; } }
${stock('')}`,
    main: `import { BindingScope } from '@loopback/core';
import { RestApplication } from '@loopback/rest';
const app = new RestApplication({ rest: { host: '127.0.0.1', port: 0, basePath: '/api' } });
app.controller(PotsController);
(await app.get<Stock>(app.service(Stock).inScope(BindingScope.SINGLETON).key)).state = 'ready';
await app.start();`,
    // It reads its locale files from its own folder.
    bundles: false,
  },
  'inversify-express-utils': {
    under: 'test/frameworks',
    classes: `import { Container, injectable } from 'inversify';
import { controller, httpGet, requestParam } from 'inversify-express-utils';
@controller('/pots') export class PotsController { @httpGet('/:id') find(@requestParam('id') id: string) { return { id }; } }
${stock('@injectable()')}
export const container = new Container();`,
    container: true,
    main: `import { container } from './classes.js';
import { InversifyExpressServer } from 'inversify-express-utils';
container.bind(Stock).toSelf().inSingletonScope();
container.get(Stock).state = 'ready';
new InversifyExpressServer(container, null, { rootPath: '/api' }).build().listen(0, '127.0.0.1');`,
  },
  'routing-controllers on Koa': {
    under: 'examples/routing-controllers',
    classes: `import { Get, JsonController, Param } from 'routing-controllers';
import { Service } from 'typedi';
@JsonController('/pots') export class PotsController { @Get('/:id') find(@Param('id') id: string) { return { id }; } }
${stock('@Service()')}`,
    main: `import { createKoaServer } from 'routing-controllers';
import { Container } from 'typedi';
Container.get(Stock).state = 'ready';
createKoaServer({ routePrefix: '/api', controllers: [PotsController] }).listen(0, '127.0.0.1');`,
    // It finds its platform with a `require` that no bundler follows.
    bundles: false,
  },
  Fastify: {
    under: 'examples/nest',
    classes: `import { Service } from 'typedi';
export class PotsController { @McpTool() find(id: string) { return { id }; } }
${stock('@Service()')}`,
    main: `import Fastify from 'fastify';
import { Container } from 'typedi';
Container.get(Stock).state = 'ready';
await Fastify().listen({ port: 0, host: 'localhost' });`,
  },
};

async function expectServed({ url }) {
  const { call } = await connectHttp(url);
  expect(valueOf(await call('pots_find', { id: 'a b' }))).to.deep.equal({ id: 'a b' });
  expect(valueOf(await call('stock_read'))).to.equal('ready');
}

for (const [name, { under, classes, main, container, bundles = true }] of Object.entries(FRAMEWORKS)) {
  describe(`the entry of an application on ${name}`, () => {
    let app;
    const [top, services] = container
      ? [`import { container } from './classes.js';`, 'services: [container],']
      : ['', ''];
    before(() => {
      const files = {
        'class2mcp.config.ts': `${top.replace('./', './src/')}
export default { scan: ['src'], expose: 'routes', ${services} routes: { entry: 'src/main.ts' } };`,
        'src/classes.ts': IMPORTS + classes,
        'src/main.ts': `import { PotsController, Stock } from './classes.js';\nvoid PotsController;\n${main}`,
      };
      app = project(files, { under: join(root, under), compilerOptions: { noCheck: true } });
    });

    it('is served from source, with no port open', async () => expectServed(await app.http()));

    if (container) {
      it('makes no second instance of a service when the container is not given', () => {
        app.write({ 'bare.json': { scan: ['src'], routes: { entry: 'src/main.ts' } } });
        return app.fails(['serve', '--config', 'bare.json'], /Stock/, /Put the container in "services"/);
      });
    }

    it('is mounted from a built catalog', async () => {
      await app.succeed(app.cli('build', '--out', 'src/catalog.ts'));
      app.write({
        'src/mcp.ts': `import { createMcpApp } from '@class2mcp/core';
${top}
await createMcpApp({ ${services} catalog: () => import('./catalog.js'), routes: { entry: () => import('./main.js'), mount: true } });`,
      });
      await app.tsc();
      await expectServed(await app.listen('dist/mcp.js'));
    });

    it('has its routes served from a compiled entry, while the sources are read', async () => {
      app.write({
        'built.json': { scan: ['src'], expose: 'routes', exclude: ['Stock.*'], routes: { entry: 'dist/main.js' } },
      });
      const found = await app.succeed(app.cli('call', 'pots_find', '--args', '{"id":"1"}', '--config', 'built.json'));
      expect(JSON.parse(found)).to.deep.equal({ id: '1' });
    });

    if (!bundles) return;
    it('is mounted from a bundle', async () => {
      const elsewhere = outside();
      await build({
        entryPoints: [join(app.dir, 'dist/mcp.js')],
        outfile: join(elsewhere.dir, 'mcp.mjs'),
        bundle: true,
        platform: 'node',
        format: 'esm',
        logLevel: 'error',
        banner: {
          js: `import { createRequire as r } from 'node:module'; const require = r(import.meta.url);`,
        },
      });
      await expectServed(await elsewhere.listen('mcp.mjs'));
    });
  });
}
