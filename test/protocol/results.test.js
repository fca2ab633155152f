// Parts, fields, long calls and presentation, from real classes. packages/core/test/serve has their finer points.
import { expect } from 'chai';
import { allAnswers } from '../../packages/core/test/serve/shop.js';
import { byName, connectHttp, ERAS, text } from '../support/clients.js';
import { project } from '../support/project.js';

const SHOP = `import { McpPrompt, McpResource, McpTool } from '@class2mcp/core';
export interface Row { id: number; note: string; owner: { name: string; city: string } }
const rowsOf = (length: number): Row[] =>
  Array.from({ length }, (_, id) => ({ id, note: 'n'.repeat(60), owner: { name: 'Ann', city: 'Oslo' } }));
const look = { meta: { 'example.com/tag': 1 }, icons: [{ src: 'https://shop.example/icon.png' }] };
export class Shop {
  @McpTool(look) rows(size: number): Row[] { return rowsOf(size); }
  @McpTool({ task: true }) async report(size: number): Promise<{ rows: Row[] }> {
    await new Promise((done) => setTimeout(done, 30));
    return { rows: rowsOf(size) };
  }
  @McpResource({ uri: 'shop://rules', ...look }) rules(): string { return 'rules'; }
  @McpResource({ uri: 'shop://orders/{id}', ...look }) order(id: string): string { return id; }
  @McpPrompt(look) reply(): string { return 'reply'; }
}`;
const ROUTES = `import { Controller, Get } from '@nestjs/common';
import { McpTool } from '@class2mcp/core';
import type { Row } from './shop.js';
@Controller('orders')
export class Orders {
  @McpTool() @Get() list(): { rows: Row[] } { return { rows: [] }; }
  @McpTool() @Get('first') first(): Row | undefined { return undefined; }
  @McpTool({ task: true }) @Get('mine') mine(): string { return ''; }
}`;
// The application adds a key that the controller's type does not have, as an interceptor might.
const CONFIG = `import express from 'express';
const rows = Array.from({ length: 100 }, (_, id) => ({ id, added: 'a'.repeat(60), note: 'n' }));
const app = express()
  .get('/orders', (request, response) => response.json({ rows }))
  .get('/orders/mine', (request, response) => setTimeout(() => response.send(request.get('authorization')), 30));
export default {
  scan: ['src'], naming: 'method', routes: { app }, icons: [{ src: 'https://shop.example/logo.png' }],
  results: { maxChars: 2000, fields: true }, tasks: { waitMs: 5 },
};`;
const LOOK = { _meta: { 'example.com/tag': 1 }, icons: [{ src: 'https://shop.example/icon.png' }] };
const upTo = (length) => [...Array(length).keys()];

describe('a project with results and tasks', () => {
  let shop, url;
  before(async () => {
    shop = project({ 'src/shop.ts': SHOP, 'src/orders.ts': ROUTES, 'class2mcp.config.mjs': CONFIG });
    ({ url } = await shop.http());
  });

  for (const era of ERAS) {
    describe(era, () => {
      let client, tools, call;
      before(
        async () =>
          ({ client, tools, call } = await connectHttp(url, { era, headers: { authorization: 'Bearer ann' } })),
      );
      const rowsOf = async (name, args) =>
        (await allAnswers(call, name, args)).flatMap(
          ({ structuredContent: json = [] }) => json.rows ?? json.result ?? json,
        );

      it("cuts and picks a method's result, a route's and a task's", async () => {
        expect((await rowsOf('rows', { size: 100 })).map(({ id }) => id)).to.deep.equal(upTo(100));
        expect(await rowsOf('rows', { size: 1, fields: ['owner.city'] })).to.deep.equal([{ owner: { city: 'Oslo' } }]);
        const routed = await rowsOf('list', { fields: ['rows.id', 'rows.added'] });
        expect(routed).to.deep.equal(upTo(100).map((id) => ({ id, added: 'a'.repeat(60) })));
        expect(await rowsOf('report', { size: 400, fields: ['rows.id'] })).to.deep.equal(
          upTo(400).map((id) => ({ id })),
        );
        expect(tools.first.inputSchema.properties).to.deep.equal({});
        expect(tools.report).not.to.have.property('outputSchema');
      });

      it("sends a long route its caller's credential", async () => {
        expect(text((await allAnswers(call, 'mine')).at(-1))).to.equal('Bearer ann');
      });

      it('publishes meta and icons', async () => {
        const [{ resources }, { resourceTemplates }, { prompts }] = await Promise.all([
          client.listResources(),
          client.listResourceTemplates(),
          client.listPrompts(),
        ]);
        for (const entry of [tools.rows, ...resources, ...resourceTemplates, ...prompts])
          expect(entry).to.deep.include(LOOK);
        expect((await client.readResource({ uri: 'shop://orders/1' })).contents[0]._meta).to.deep.equal(LOOK._meta);
        expect(client.getServerVersion().icons).to.deep.equal([{ src: 'https://shop.example/logo.png' }]);
      });
    });
  }

  it('has `list` print the tools that a client gets, and `check` find no break in them', async () => {
    const listed = await shop.list();
    expect(byName(listed.tools)).to.deep.equal((await connectHttp(url)).tools);
    shop.write({ 'before.json': listed });
    expect(await shop.succeed(shop.cli('check', '--against', 'before.json'))).to.match(/No breaking changes/);
  });

  it('has `call` wait for a long call, and print all of it', async () => {
    const printed = await shop.succeed(shop.cli('call', 'report', '--args', '{"size":100}'));
    expect(JSON.parse(printed).rows).to.have.length(100);
  });
});
