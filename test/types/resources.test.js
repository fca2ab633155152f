import { expect } from 'chai';
import { project } from '../support/project.js';

const SOURCE = `import { McpComplete, McpPrompt, McpResource } from '@class2mcp/core';
import type { GetPromptResult, PromptMessage, ReadResourceResult } from '@modelcontextprotocol/server';
export class Desk {
  @McpResource({ uri: 'desk://{+path}' }) anything(path: string): string { return 'path ' + path; }
  @McpResource({ uri: 'desk://tickets/latest' }) latest(): string { return 'fixed'; }
  @McpResource({ uri: 'desk://tickets/{id}' }) ticket(id: number): { next: number } | undefined {
    const row = { next: id + 1, token: 'secret' };
    return id > 0 ? row : undefined;
  }
  @McpResource({ uri: 'desk://find/{text}{?since,ids*,open}' }) find(text: string, since?: Date, ids?: number[], open = true) {
    return { text, year: since?.getUTCFullYear(), ids, open };
  }
  @McpResource({ uri: 'desk://logo/{size}.png', mimeType: 'image/png' }) logo(size: 'small' | 'Large'): Buffer { return Buffer.from([1]); }
  @McpResource({ uri: 'desk://both' }) both(): ReadResourceResult { return { contents: [{ uri: 'a://1', text: 'a' }, { uri: 'a://2', blob: 'AQ==' }] }; }
  @McpResource({ uri: 'menu://café' }) menu(): string { return 'menu'; }
  @McpResource({ uri: 'menu://café/{dishes}{;sizes*,note}{?tags,q}' }) order(dishes: string[], sizes?: string[], note?: string, tags?: string[], q?: string) {
    return { dishes, sizes, note, tags, q };
  }
  @McpComplete({ uri: 'desk://tickets/{id}', argument: 'id' }) async ids(typed: string): Promise<string[]> { return [typed + '1']; }
  @McpPrompt({ name: 'typed' }) typed(note: string, count: number, tags: string[], urgent?: boolean): string { return JSON.stringify([note, count, tags, urgent]); }
  @McpPrompt({ name: 'talk' }) talk(): PromptMessage[] { return [{ role: 'assistant', content: { type: 'text', text: 'Hi' } }]; }
  @McpPrompt({ name: 'whole' }) whole(): GetPromptResult { return { description: 'All', messages: [] }; }
}`;

describe('the values of resources and prompts', () => {
  let client;
  before(async () => ({ client } = await project({ 'src/desk.ts': SOURCE }).serve()));
  const read = async (uri) => (await client.readResource({ uri })).contents;
  const json = async (uri) => JSON.parse((await read(uri))[0].text);
  const failure = (promise) =>
    promise.then(
      () => expect.fail('it was answered'),
      (error) => error.message,
    );
  const prompt = async (args) =>
    JSON.parse((await client.getPrompt({ name: 'typed', arguments: args })).messages[0].content.text);

  it('prefers a fixed URI, and then the template that spells out more', async () => {
    expect((await read('desk://tickets/latest'))[0].text).to.equal('fixed');
    expect(await read('desk://tickets/1')).to.deep.equal([
      { uri: 'desk://tickets/1', mimeType: 'application/json', text: '{"next":2}' },
    ]);
    expect((await read('desk://a/b%20c'))[0].text).to.equal('path a/b c');
  });
  it("decodes variables, and takes a query's in any order or not at all", async () => {
    expect(await json('desk://find/a%2Fb')).to.deep.equal({ text: 'a/b', open: true });
    expect(await json('desk://find/7?open=false&ids=1&ids=2&since=2020-01-01')).to.deep.equal({
      text: '7',
      year: 2020,
      ids: [1, 2],
      open: false,
    });
  });
  it("matches a URI's own text however it is encoded", async () => {
    for (const host of ['café', 'caf%C3%A9', 'caf%c3%a9']) {
      expect((await read(`menu://${host}`))[0].text).to.equal('menu');
      expect(await json(`menu://${host}/thé`)).to.deep.equal({ dishes: ['thé'] });
    }
  });
  it('splits a list before it decodes the items, as RFC 6570 writes them', async () => {
    expect(await json('menu://café/a%2Cb,c;sizes=S;sizes=L%3B;note?tags=x%2Cy,z%26&q=1,2=3')).to.deep.equal({
      dishes: ['a,b', 'c'],
      sizes: ['S', 'L;'],
      note: '',
      tags: ['x,y', 'z&'],
      q: '1,2=3',
    });
    expect(await json('menu://café/%5B%22a%22,%22b%22%5D?tags=')).to.deep.equal({ dishes: ['a', 'b'] });
  });
  it('refuses a variable of the wrong type, and says when there is no such resource', async () => {
    expect(await failure(read('desk://tickets/one'))).to.match(/id: must be a number/);
    expect(await failure(read('desk://tickets/0'))).to.match(/not found/);
    expect(await failure(read('desk://tickets/%E0'))).to.match(/not found|unknown/i);
  });
  it('sends bytes as a blob, and a ReadResourceResult as it is', async () => {
    expect((await read('desk://logo/small.png'))[0]).to.include({ mimeType: 'image/png', blob: 'AQ==' });
    expect((await read('desk://both')).map(({ uri }) => uri)).to.deep.equal(['a://1', 'a://2']);
  });
  it("reads a prompt's arguments from text, and a blank optional as absent", async () => {
    expect(await prompt({ note: '1', count: '2', tags: 'a,b', urgent: '' })).to.deep.equal(['1', 2, ['a', 'b'], null]);
    expect(await prompt({ note: '', count: '2', tags: '["a,b"]', urgent: 'true' })).to.deep.equal([
      '',
      2,
      ['a,b'],
      true,
    ]);
    expect(await failure(prompt({ note: '', count: '', tags: 'a' }))).to.match(/count: must be a number/);
  });
  it('passes on messages and a GetPromptResult', async () => {
    expect((await client.getPrompt({ name: 'talk' })).messages[0].role).to.equal('assistant');
    expect(await client.getPrompt({ name: 'whole' })).to.deep.include({ description: 'All', messages: [] });
  });
  it('completes from a method, from literals in any case, and from a boolean', async () => {
    const complete = async (ref, name, value) =>
      (await client.complete({ ref, argument: { name, value } })).completion.values;
    expect(await complete({ type: 'ref/resource', uri: 'desk://tickets/{id}' }, 'id', '4')).to.deep.equal(['41']);
    expect(await complete({ type: 'ref/resource', uri: 'desk://logo/{size}.png' }, 'size', 'l')).to.deep.equal([
      'Large',
    ]);
    expect(await complete({ type: 'ref/prompt', name: 'typed' }, 'urgent', '')).to.deep.equal(['true', 'false']);
  });
});
