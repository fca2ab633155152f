import { expect } from 'chai';
import { connectHttp, ERAS, names, text } from '../support/clients.js';
import { project } from '../support/project.js';

const SOURCE = `import { type McpContext, McpTool } from '@class2mcp/core';
export class Shop {
  /** Gives a customer their money back. */
  @McpTool() refund(id: string, cents = 100): { id: string; cents: number } { return { id, cents }; }
  /** Gives all the money back. */
  @McpTool({ scopes: ['admin'] }) refundAll(): string { return 'refunded all'; }
  /** Prints money. */
  @McpTool() hidden(): string { return 'printed'; }
  /** 删除一个订单。 */
  @McpTool({ confirm: 'Delete {id}?' }) remove(id: string): string { return 'deleted ' + id; }
  @McpTool({ timeoutMs: 50 }) stall(): Promise<string> { return new Promise(() => {}); }
  @McpTool() async greet(context: McpContext): Promise<string> {
    const { content } = await context.elicit('Who?', { type: 'object', properties: { who: { type: 'string' } } });
    return 'hello ' + content?.who;
  }
  @McpTool({ name: 'call_tool' }) namesake(): string { return 'the namesake'; }
}`;
const CONFIG = `export default {
  search: true,
  legacySessions: true,
  visible: ({ name }) => name !== 'shop_hidden',
  middleware: [(call, next) => (console.error('saw ' + call.name), next())],
};`;

describe('search: true', () => {
  let server;
  before(async () => (server = await project({ 'src/shop.ts': SOURCE, 'class2mcp.config.mjs': CONFIG }).http()));

  for (const era of ERAS) {
    describe(era, () => {
      let session;
      let answer;
      const asked = [];
      const found = async (query) => JSON.parse(text(await session.call('search_tools', { query }))).tools;
      const through = (name, args) => session.call('call_tool', { name, arguments: args });
      before(async () => {
        const handlers = { 'elicitation/create': ({ params }) => (asked.push(params.message), answer) };
        session = await connectHttp(server.url, { era, capabilities: { elicitation: { form: {} } }, handlers });
      });

      it('lists two tools in place of the catalog', () => {
        expect(session.tools).to.have.keys('search_tools', 'call_tool');
      });

      it('returns whole definitions, of only what the caller may see', async () => {
        const tools = await found('money');
        expect(names(tools)).to.deep.equal(['shop_refund']);
        expect(tools[0].inputSchema.required).to.deep.equal(['id']);
        expect(tools[0].outputSchema.properties).to.have.keys('id', 'cents');
        expect(names(await found('怎么删除订单'))).to.deep.equal(['shop_remove']);
      });

      it('validates and repairs as a direct call does', async () => {
        for (const args of [{ id: 'o1', cents: '5' }, { id: 'o1', cents: 'many' }, {}]) {
          expect(await through('shop_refund', args)).to.deep.equal(await session.call('shop_refund', args));
        }
        expect((await through('shop_refund', { id: 'o1' })).structuredContent).to.deep.equal({ id: 'o1', cents: 100 });
      });

      it('refuses a hidden or unproved tool just as an unknown one', async () => {
        for (const name of ['shop_refund_all', 'shop_hidden', 'shop_nothing']) {
          const result = await through(name, {});
          expect([result.isError, text(result)]).to.deep.equal([
            true,
            `There is no tool "${name}". Find its name with search_tools.`,
          ]);
        }
      });

      it('asks for confirmation, and obeys the answer', async () => {
        answer = { action: 'decline' };
        expect((await through('shop_remove', { id: 'o1' })).isError).to.equal(true);
        answer = { action: 'accept', content: { confirm: true } };
        expect(text(await through('shop_remove', { id: 'o1' }))).to.equal('deleted o1');
        expect(asked).to.have.length(2);
        expect(asked[0]).to.match(/^Delete "?o1"?\?$/);
      });

      it("passes on the method's own questions", async () => {
        answer = { action: 'accept', content: { who: 'Ada' } };
        expect(text(await through('shop_greet'))).to.equal('hello Ada');
      });

      it("keeps the tool's own time limit", async () => {
        expect(text(await through('shop_stall'))).to.match(/50 ms/);
      });

      it('shows middleware the real tool', async () => {
        await through('shop_refund', { id: 'o1' });
        expect(server.stderr).to.include('saw shop_refund');
      });

      it("reaches a user's tool that is called call_tool", async () => {
        expect(text(await through('call_tool'))).to.equal('the namesake');
      });
    });
  }
});
