import { expect } from 'chai';
import { text } from '../support/clients.js';
import { projectOn, valueOf } from './applications.js';

describe('the routes of a routing-controllers application', () => {
  let served;
  const value = async (...call) => valueOf(await served.call(...call));
  before(async () => {
    served = await projectOn('routing-controllers', {
      'src/shop.ts': `import 'reflect-metadata';
        import { BodyParam, CookieParam, Get, HeaderParam, JsonController, Param, Post, QueryParam, QueryParams, Req, UploadedFile } from 'routing-controllers';
        import { OpenAPI, ResponseSchema } from 'routing-controllers-openapi';
        export class Paging { page?: number; open?: boolean; }
        class Base { @Post('/count') count() { return { count: 1 }; } @Get('/late') late() {} }
        @JsonController('/shops') export class ShopController extends Base {
          @Get('/:id(\\\\d+)/days/:day?') hours(@Param('id') id: string, @Req() { params: { day } }: any) { return { id, day }; }
          @Get(/\\/secret-.*/) secret() { return 'secret'; }
          @Get('/:name') @ResponseSchema(Paging) @OpenAPI((operation) => ({ ...operation, summary: 'Finds a shop.' }))
          find(@Param('name') name: string, @HeaderParam('x-role') _role: string, @CookieParam('id') _id: string) { return name; }
          @Get() list(@QueryParam('q', { required: true }) q: string, @QueryParam('size') size: number, @QueryParam('ids') ids?: string[]) {
            return { q, size, ids };
          }
          @Post('/page') page(@QueryParams() paging: Paging, @BodyParam('note') note: string) { return { paging, note }; }
          @Post('/logo') logo(@UploadedFile('logo') file: object) { return file; }
          @Post('/old') @OpenAPI({ deprecated: true }) old() {}
        }`,
      'class2mcp.config.ts': `import express from 'express';
        import { useExpressServer } from 'routing-controllers';
        import { ShopController } from './src/shop.js';
        const app = express();
        app.get('/v2/shops/by-hand', (_request, response) => response.send('secret'));
        useExpressServer(app, { routePrefix: '/v2', controllers: [ShopController] });
        export default { expose: 'routes', routes: { app } };`,
    }).serve();
  });

  it('finds the prefix from the router, and an inherited route', async () => {
    expect(await value('shop_count')).to.deep.equal({ count: 1 });
  });
  it('refuses a route whose requests another takes first', async () => {
    expect(text(await served.call('shop_late'))).to.match(/ShopController\.find takes its requests first/);
  });
  it('leaves out a regular expression and a deprecated route', () => {
    expect(served.tools).to.have.all.keys(
      ['count', 'late', 'hours', 'find', 'list', 'page', 'logo'].map((name) => `shop_${name}`),
    );
    expect(served.stderr()).to.match(/ShopController\.secret\n.*regular expression/);
  });
  it("honours a variable's pattern, and an optional one", async () => {
    expect(await value('shop_hours', { id: '1' })).to.deep.equal({ id: '1' });
    expect(await value('shop_hours', { id: '1', day: 'mon' })).to.deep.equal({ id: '1', day: 'mon' });
    expect(text(await served.call('shop_hours', { id: 'x' }))).to.match(/id: must match/);
  });
  it('reaches neither a regular expression nor a route that was written by hand', async () => {
    for (const name of ['secret-1', 'by-hand'])
      expect(text(await served.call('shop_find', { name }))).to.match(/another route/);
    expect(await value('shop_find', { name: 'corner' })).to.equal('corner');
  });
  it('takes no header or cookie, and runs a function given to @OpenAPI', () => {
    expect(served.tools.shop_find.inputSchema.properties).to.have.all.keys('name');
    expect(served.tools.shop_find.description).to.equal('Finds a shop.');
  });
  it('requires only the keys that the framework requires', async () => {
    expect(served.tools.shop_list.inputSchema.required).to.deep.equal(['q']);
    expect(await value('shop_list', { q: 'a', size: 2, ids: ['x'] })).to.deep.equal({ q: 'a', size: 2, ids: ['x'] });
    expect(await value('shop_page', { page: 2, note: 'n' })).to.deep.equal({ paging: { page: '2' }, note: 'n' });
  });
});
