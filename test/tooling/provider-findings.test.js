import { expect } from 'chai';
import { project } from '../support/project.js';

describe('class2mcp check, of what providers and clients refuse', () => {
  const source = String.raw`import { McpArg, McpTool } from '@class2mcp/core';
export class Desk {
  /** Greets. */ @McpTool() greet(@McpArg({ schema: { pattern: '^\\p{L}+$' } }) name: string): void {}
  /** Rates. */ @McpTool() rate(stars: 1 | 2 | 3): void {}
  /** Ships. */ @McpTool() ship(@McpArg({ schema: { 'x-mcp-header': 'two words' } }) zone: string): void {}
  /** Routes. */ @McpTool() route(@McpArg({ schema: { 'x-mcp-header': 'Zone' } }) zone: string): void {}
  /** Counts, and has no strict form. */ @McpTool() count(counts: Record<string, number>, label: string): void {}
  /** ${'Rambles. '.repeat(250)} */ @McpTool() ramble(): void {}
}`;
  let app, stdout;
  before(async () => ({ stdout } = await (app = project({ 'src/desk.ts': source })).cli('check', 'src')));

  it('warns of each, and of nothing else', () => {
    expect(stdout.match(/(?<=^ {2}).*\[[a-z-]+\]$/gm)).to.eql([
      'OpenAI refuses it. "name" has a pattern with \\p{…}.  [provider-schema]',
      'Gemini refuses it. "stars" has an enum of numbers.  [provider-schema]',
      'Clients leave the tool out. The x-mcp-header of "zone" is not the name of a header.  [invalid-header]',
      'Claude Code does not show all of it. The description has 2249 characters, and is cut after 2048.  [long-description]',
    ]);
  });

  it('is quiet once the config says what each fix offers', async () => {
    const offers = [...stdout.matchAll(/give (\S+) ignoreFindings: (\[.*\])/g)];
    const tools = Object.fromEntries(offers.map(([, label, keys]) => [label, { ignoreFindings: JSON.parse(keys) }]));
    app.write({ 'class2mcp.config.json': { tools: { ...tools, 'Desk.ramble': { description: 'Rambles.' } } } });
    await app.succeed(app.cli('check', 'src', '--strict'));
  });
});
