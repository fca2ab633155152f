import { expect } from 'chai';
import { command, project } from '../../support/project.js';
import { openPage } from './browser.js';
import { steps } from './steps.js';

const MARKUP = '<img src=x onerror=document.title=1><b>bold</b>';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';
const shop = (
  greeting = 'Hello',
  more = '',
) => `import { McpArg, type McpContext, McpPrompt, McpResource, McpTool } from '@class2mcp/core';
interface Part { name: string; parts?: Part[] }
type Payment = { kind: 'card'; last4: string } | { kind: 'cash' };
export class Shop {
  /**
   * From the comment.
   * @param name From the tag.
   */
  @McpTool({ description: 'Greets somebody.' }) greet(@McpArg('Whom to greet.') name: string): string { return '${greeting} ' + name; }
  /** Echoes. */
  @McpTool() echo(size: 'S' | 'M', count: number, gift: boolean, part: Part, payment: Payment, note: string | null, extra?: Record<string, number>, skipped?: string): unknown {
    return { size, count, gift, part, payment, note, extra, skipped };
  }
  @McpTool({ description: '${MARKUP}' }) markup(): string { return '${MARKUP}'; }
  @McpTool({ mimeType: 'image/png' }) picture(): Buffer { return Buffer.from('${PIXEL}', 'base64'); }
  @McpTool({ confirm: 'Close the shop?', scopes: ['admin'] }) close(): string { return 'closed'; }
  @McpTool() fail(): string { throw new Error('the disk is full'); }
  @McpTool() tenant(context: McpContext): string { return 'tenant ' + context.headers?.get('x-tenant'); }
  @McpTool() async survey(context: McpContext): Promise<string> {
    const { content } = await context.elicit('How many stars?', { type: 'object', properties: { stars: { type: 'integer' } } });
    await context.log('info', 'thanks');
    return 'stars ' + content?.stars;
  }
  @McpResource({ uri: 'shop://orders/{id}' }) order(id: string): string { return 'order ' + id; }
  @McpPrompt() reply(topic: string): string { return 'Write about ' + topic; }
${more}
}`;

describe('the dev page, in Chromium', () => {
  let app, server, page, faults, requests;
  const { field, result, shows, choose, run } = steps(() => page);
  before(async () => {
    app = project({ 'src/shop.ts': shop() });
    server = await app.listen(command, 'dev', 'src', '--port', '0');
    ({ page, faults, requests } = await openPage(server.url));
  });

  it('lists tools, resources and prompts, and filters them', async () => {
    expect(await page.locator('#entries h2').allTextContents()).to.deep.equal(['Tools8', 'Resources1', 'Prompts1']);
    await field('Filter').fill('SOMEBODY greets');
    expect(await page.locator('#entries a code').allTextContents()).to.deep.equal(['shop_greet']);
  });

  it('finds, fills and calls a tool by keyboard alone', async () => {
    await choose('shop_fail');
    await page.keyboard.press('/');
    await page.keyboard.type('greet');
    await page.keyboard.press('Enter');
    await page.keyboard.type('Ada/L');
    await page.keyboard.press('Enter');
    await shows('Hello Ada/L');
  });

  it('shows which parser answered for each field, and which lost', async () => {
    const rows = await page
      .locator('.origins tbody tr')
      .evaluateAll((all) => all.map((row) => [...row.cells].map((cell) => cell.textContent)));
    const description = rows.find(([name]) => name === 'description');
    expect(description.slice(1, 3)).to.deep.equal(['Greets somebody.', 'mcptool']);
    expect(description[3]).to.include('jsdoc From the comment.');
    expect(rows).to.deep.include(['name description', 'Whom to greet.', 'mcptool', 'jsdoc From the tag.']);
  });

  it('builds nested, recursive and union arguments, and keeps them through the JSON view', async () => {
    await choose('shop_echo');
    await field('size').selectOption('M');
    await field('count').fill('0');
    await field('gift').selectOption('false');
    await field('part.name').fill('frame');
    await field('Add part.parts').click();
    await page.keyboard.type('wheel');
    await field('Kind of payment').selectOption('kind: card');
    await field('payment.last4').fill('0042');
    await field('extra').fill('{ "a": 1 }');
    for (const _ of [1, 2]) await page.getByRole('button', { name: 'JSON' }).click();
    await page.keyboard.press('Control+Enter');
    await shows('OK');
    expect(JSON.parse(await result().locator('pre').textContent())).to.deep.equal({
      size: 'M',
      count: 0,
      gift: false,
      part: { name: 'frame', parts: [{ name: 'wheel' }] },
      payment: { kind: 'card', last4: '0042' },
      note: null,
      extra: { a: 1 },
    });
  });

  it('shows an image, a resource, a prompt and an unmasked error', async () => {
    await run('shop_picture');
    expect(
      await result()
        .locator('img')
        .evaluate((image) => image.decode().then(() => image.naturalWidth)),
    ).to.equal(1);
    for (const [name, label, expected] of [
      ['shop_order', 'id', 'order a/b c'],
      ['shop_reply', 'topic', 'Write about a/b c'],
    ]) {
      await choose(name);
      await field(label).fill('a/b c');
      await page.keyboard.press('Enter');
      await shows(expected);
    }
    await run('shop_fail');
    await shows('the disk is full');
  });

  it('keeps descriptions and results as text', async () => {
    await run('shop_markup');
    await shows(MARKUP);
    expect(await page.locator('.description').textContent()).to.equal(MARKUP);
    expect(await page.locator('#panes :is(img, b)').count()).to.equal(0);
  });

  it('puts confirmations and questions to the person', async () => {
    for (const [answer, expected] of [
      ['Decline', 'Error'],
      ['Confirm', 'closed'],
    ]) {
      await run('shop_close');
      await shows('Close the shop?');
      await page.getByRole('button', { name: answer }).click();
      await shows(expected);
    }
    await run('shop_survey');
    await field('stars').fill('4');
    await page.keyboard.press('Enter');
    await shows('stars 4');
    await shows('info: thanks');
  });

  it('calls as an HTTP client, who has proved no scope, once there are headers', async () => {
    await choose('shop_tenant');
    await page.locator('.headers summary').click();
    await field('Headers').fill('X-Tenant: acme');
    await run('shop_tenant');
    await shows('tenant acme');
    await run('shop_close');
    await shows('Error');
    await field('Headers').fill('');
  });

  it('shows a load error with its file and line, and keeps what was typed through the reload', async () => {
    await choose('shop_greet');
    await field('name').fill('Grace');
    app.write({ 'src/shop.ts': shop('Hello', '  broken(: 1) {}') });
    await page
      .getByRole('alert')
      .getByText(/^src\/shop\.ts:26:\d+/)
      .first()
      .waitFor();
    expect(await page.getByRole('alert').textContent()).to.include('> 26 │   broken(: 1) {}');
    await page.keyboard.press('Enter');
    await shows('Hello Grace');
    app.write({ 'src/shop.ts': shop('Hi', '@McpTool() added(): void {}') });
    await page.locator('#entries a', { hasText: 'shop_added' }).waitFor();
    await page.keyboard.press('Enter');
    await shows('Hi Grace');
    expect(await page.getByRole('alert').count()).to.equal(0);
  });

  it('follows the light and dark settings', async () => {
    const brightness = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      const colours = await page.evaluate(() =>
        ['backgroundColor', 'color'].map((key) => getComputedStyle(document.body)[key]),
      );
      return colours.map((colour) => Number(colour.match(/\d+/)[0]) > 128);
    };
    expect([await brightness('light'), await brightness('dark')]).to.deep.equal([
      [true, false],
      [false, true],
    ]);
  });

  it('needs no sideways scrolling in a narrow window', async () => {
    await page.setViewportSize({ width: 340, height: 700 });
    await choose('shop_echo');
    const overflows = await page.evaluate(() =>
      [document.documentElement, document.querySelector('main')].map((box) => box.scrollWidth - box.clientWidth),
    );
    expect(overflows).to.deep.equal([0, 0]);
  });

  it('asks no other server for anything, and logs no error', () => {
    const { origin } = new URL(server.url);
    expect(requests.filter((url) => !url.startsWith(origin) && !url.startsWith('data:'))).to.deep.equal([]);
    expect(faults).to.deep.equal([]);
  });

  it('says when the server has gone', async () => {
    server.child.kill();
    await page.getByText('Not connected').waitFor();
  });
});
