import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { generateText, stepCountIs } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { expect } from 'chai';
import { onCleanup } from '../../support/lifetime.js';
import { project } from '../../support/project.js';

const SHOP = `import { type McpContext, McpTool, ToolError } from '@class2mcp/core';
export class Shop {
  /** Refunds an order. */
  @McpTool({ confirm: 'Refund {id}?', scopes: ['refund'] })
  refund(id: number, context: McpContext): string {
    if (id === 0) throw new ToolError('There is no order 0.');
    return id + ' refunded by ' + context.auth?.clientId;
  }
}`;
const MAIN = `import { createMcpApp } from '@class2mcp/core';
import catalog from './catalog.js';
export const app = await createMcpApp({ catalog });
export * from './ai-sdk.js';
export * from './langchain.js';`;

const caller = (scopes, yes = true) => ({ auth: { token: 't', clientId: 'ann', scopes }, confirm: () => yes });

/** A model that calls `shop_refund` once, and then stops. */
function modelCalling(args) {
  const usage = { inputTokens: {}, outputTokens: {} };
  const call = { type: 'tool-call', toolCallId: '1', toolName: 'shop_refund', input: JSON.stringify(args) };
  const turns = [
    { content: [call], finishReason: { unified: 'tool-calls' } },
    { content: [{ type: 'text', text: 'Done.' }], finishReason: { unified: 'stop' } },
  ];
  return new MockLanguageModelV3({ doGenerate: async () => ({ ...turns.shift(), usage, warnings: [] }) });
}

describe("the manual's code for other frameworks", () => {
  let app, aiSdkTools, langChainTools;
  before(async () => {
    const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
    const files = { 'src/ai-sdk.ts': fixture('ai-sdk.ts'), 'src/langchain.ts': fixture('langchain.ts') };
    const shop = project({ ...files, 'src/shop.ts': SHOP }, { under: import.meta.dirname });
    await shop.succeed(shop.cli('build', 'src/shop.ts', '--out', 'src/catalog.ts'));
    shop.write({ 'src/main.ts': MAIN });
    await shop.tsc();
    ({ app, aiSdkTools, langChainTools } = await import(pathToFileURL(join(shop.dir, 'dist/main.js'))));
    onCleanup(app.close);
  });

  it('gives the AI SDK the schema, and its model each result or refusal', async () => {
    const outputOf = async (args, who) => {
      const model = modelCalling(args);
      await generateText({ model, prompt: 'Refund it.', tools: aiSdkTools(app, who), stopWhen: stepCountIs(2) });
      const [first, second] = model.doGenerateCalls;
      expect(first.tools[0]).to.deep.include({
        description: 'Refunds an order.',
        inputSchema: app.tools[0].inputSchema,
      });
      return second.prompt.at(-1).content[0].output;
    };
    expect(await outputOf({ id: 7 }, caller(['refund']))).to.deep.equal({ type: 'text', value: '7 refunded by ann' });
    for (const [args, who, said] of [
      [{ id: 0 }, caller(['refund']), 'There is no order 0.'],
      [{ id: 'seven' }, caller(['refund']), 'id: must be a number'],
      [{ id: 7 }, caller(['refund'], false), 'did not confirm'],
      [{ id: 7 }, caller([]), 'not found'],
    ]) {
      const { type, value } = await outputOf(args, who);
      expect(`${type} ${value}`)
        .to.match(/^error-text /)
        .and.include(said);
    }
  });

  it("answers LangChain's tool call with a tool message, or an error", async () => {
    const invoke = (args, who) =>
      langChainTools(app, who)[0].invoke({ type: 'tool_call', id: '1', name: 'shop_refund', args });
    expect(await invoke({ id: 7 }, caller(['refund']))).to.include({ content: '7 refunded by ann', tool_call_id: '1' });
    expect(await invoke({ id: 0 }, caller(['refund'])).catch(String)).to.include('There is no order 0.');
    expect(await invoke({ id: 7 }, caller([])).catch(String)).to.include('not found');
  });
});
