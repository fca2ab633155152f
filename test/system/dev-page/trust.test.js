// The page loses nothing, runs nothing unasked, and says what happened. SCREENSHOTS names a folder to leave pictures in.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { until } from '../../support/lifetime.js';
import { command, project } from '../../support/project.js';
import { launchChromium } from './browser.js';
import { steps } from './steps.js';

let saves = 0;
const shop = (more = '', extra = '') => ({
  'src/shop.ts': `// ${saves++}
import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type McpContext, McpTool } from '@class2mcp/core';
const ran = (name: string): string => (appendFileSync('runs.log', name + '\\n'), name);
const gate = async (signal: AbortSignal) => { while (!existsSync('go.log')) await sleep(20, 0, { signal }); rmSync('go.log'); };
interface Line { sku: string; quantity: number }
export class Shop {
  /** Changes a note. */
  @McpTool() edit(title?: string, note?: string | null, count?: number, extra?: Record<string, number>${extra}): string { return JSON.stringify([title, note, count]); }
  /** Places an order. */
  @McpTool() place(lines: Line[]): number { return lines.length; }
  @McpTool() pick(size: 'S' | 'M'): string { return 'picked ' + size; }
  @McpTool() count(): string { return ran('counted'); }
  @McpTool() async slow(context: McpContext): Promise<string> { ran('slow'); await gate(context.signal); return 'finished'; }
  @McpTool({ confirm: 'Wipe the shop?' }) wipe(): string { return ran('wiped'); }
  @McpTool() async crash(): Promise<void> { await sleep(2100); process.exit(3); }
  @McpTool() who(context: McpContext): string { return 'sent ' + context.headers?.get('authorization'); }
  @McpTool() async survey(context: McpContext): Promise<string> {
    const { content } = await context.elicit('How was it?', { type: 'object', required: ['name'], properties: {
      name: { type: 'string', minLength: 2 }, remark: { type: 'string' }, stars: { type: 'integer', default: 4 }, again: { type: 'boolean', default: false },
      size: { type: 'string', title: 'Cup size', oneOf: [{ const: 's', title: 'Small' }, { const: 'l', title: 'Large' }], default: 'l' },
      milk: { type: 'string', enum: ['o', 'c'], enumNames: ['Oat', 'Cow'] } } });
    return JSON.stringify(content);
  }
  @McpTool() async pay(context: McpContext): Promise<string> { return (await context.elicitUrl('Pay here.', 'https://pay.example/1')).action + 'ed'; }
  @McpTool() async upload(file: File): Promise<string> { return [file.name, file.type, Buffer.from(await file.arrayBuffer()).toString('hex')].join(' '); }
  @McpTool() rows(): { id: number; text: string }[] { return Array.from({ length: 12 }, (_, id) => ({ id, text: 'x'.repeat(200) })); }
  @McpTool({ task: 'required' }) async report(context: McpContext): Promise<string> {
    context.signal.addEventListener('abort', () => ran('stopped'));
    await context.progress(1, 2, 'Adding up');
    await gate(context.signal);
    return 'reported';
  }
  @McpTool({ task: true }) async audit(context: McpContext): Promise<string> {
    await sleep(100);
    return 'year ' + (await context.elicit('Which year?', { type: 'object', properties: { year: { type: 'integer', default: 2030 } } })).content?.year;
  }
${more}
}`,
});

describe('the dev page, as a new user tries it', () => {
  let app, server, page;
  const faults = [];
  const { field, button, result, shows, choose, call, run, save } = steps(() => page);
  const log = () => join(app.dir, 'runs.log');
  const runs = (name) => (existsSync(log()) ? readFileSync(log(), 'utf8').split(`${name}\n`).length - 1 : 0);
  const json = () => field('Arguments as JSON');
  const answer = async () => (await shows(/^OK/), JSON.parse(await result().locator('pre').first().textContent()));
  const caret = () =>
    page.evaluate(() => ['ariaLabel', 'value', 'selectionStart'].map((key) => document.activeElement[key]));
  const marked = () => page.locator('[aria-invalid=true]').evaluateAll((all) => all.map((each) => each.ariaLabel));
  const picture = (name) =>
    process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  const setHeaders = async (text) => {
    await page.locator('.headers summary').click();
    await field('Headers').fill(text);
    await page.locator('.headers summary').click();
  };
  before(async () => {
    app = project({ ...shop(), 'class2mcp.config.json': { results: { maxChars: 2000, fields: true } } });
    server = await app.listen(command, 'dev', 'src', '--port', '0');
    // Tabs of one context share their connections, as those of one browser do.
    const context = await (await launchChromium()).newContext({ viewport: { width: 1280, height: 800 } });
    context.setDefaultTimeout(20_000);
    page = await context.newPage();
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
    await page.goto(new URL('/', server.url).href);
  });

  it('keeps half-finished JSON, its view and its caret through a save, a visit, a switch and a refresh', async () => {
    const text = '{ "title":   "a", "note": nu';
    await choose('shop_edit');
    await button('JSON').click();
    await json().fill(text);
    await page.keyboard.press('ArrowLeft');
    for (const step of [
      async () => (
        await save(app, shop('', ', more?: boolean')),
        page.getByText('"more"').first().waitFor({ state: 'attached' })
      ),
      async () => (await choose('shop_pick'), choose('shop_edit')),
      () => button('JSON').click(),
      async () => (await page.reload(), json().waitFor()),
      () => page.keyboard.press('Control+Enter'),
    ]) {
      await step();
      expect(await caret(), String(step)).to.deep.equal(['Arguments as JSON', text, text.length - 1]);
    }
    await shows('Nothing has run yet.');
  });

  it('keeps null, empty text, wrong types and unknown keys through the form', async () => {
    const text = '{"title":"", "note":null, "count":"7", "other":[1]}';
    await json().fill(text);
    for (const _ of [1, 2]) await button('JSON').click();
    expect(await json().inputValue()).to.equal(text);
    await button('JSON').click();
    await picture('kept');
    await field('count').fill('');
    await page.keyboard.type('1.50');
    expect(await field('count').inputValue()).to.equal('1.50');
    await button('JSON').click();
    expect(JSON.parse(await json().inputValue())).to.deep.equal({ title: '', note: null, count: 1.5, other: [1] });
    await button('JSON').click();
    await button('Clear other').click();
    await call();
    expect(await answer()).to.deep.equal(['', null, 1.5]);
  });

  it('keeps half-finished JSON in a field of the form, and does not call without it', async () => {
    await field('extra').fill('{ "a":');
    await page.reload();
    await call();
    expect(await caret()).to.deep.equal(['extra', '{ "a":', 6]);
    await shows('Nothing has run yet.');
  });

  it('confirms only by a press of Confirm', async () => {
    await choose('shop_wipe');
    await page.locator('#arguments .primary').dblclick();
    await shows('Wipe the shop?');
    for (const key of ['Enter', 'Control+Enter']) await page.keyboard.press(key);
    for (const key of ['Control+Enter', 'Meta+Enter']) await button('Decline').press(key);
    await button('Decline').press('Enter');
    await shows('did not confirm');
    expect(runs('wiped')).to.equal(0);
  });

  it('runs once for a double click, a held key, or a press while it runs', async () => {
    await choose('shop_count');
    await page.locator('#arguments .primary').click();
    await shows('counted');
    await page.locator('#arguments .primary').dispatchEvent('click', { detail: 2 });
    await page.locator('#arguments .primary').dispatchEvent('keydown', { key: 'Enter', ctrlKey: true, repeat: true });
    await choose('shop_slow');
    await page.locator('#arguments .primary').dblclick();
    await page.keyboard.press('Control+Enter');
    await until(() => runs('slow') > 0, 'the call');
    app.write({ 'go.log': '' });
    await shows('finished');
    expect([runs('counted'), runs('slow')]).to.deep.equal([1, 1]);
  });

  it('keeps a question open until its answer is valid, and sends its defaults', async () => {
    await run('shop_survey');
    await field('remark').fill('Lovely');
    expect(await field('size').locator('option:checked').textContent()).to.equal('Large');
    await field('milk').selectOption({ label: 'Oat' });
    for (const name of ['', 'A']) {
      await field('name').fill(name);
      await button('Answer').click();
      await page.locator('[aria-invalid=true]:focus').waitFor();
      expect(await marked()).to.deep.equal(['name']);
    }
    await picture('question');
    await page.keyboard.type('da\n');
    expect(await answer()).to.deep.equal({
      name: 'Ada',
      remark: 'Lovely',
      stars: 4,
      again: false,
      size: 'l',
      milk: 'o',
    });
  });

  it('shows the link of a question that is a page to open', async () => {
    await run('shop_pay');
    expect(await result().getByRole('link').getAttribute('href')).to.equal('https://pay.example/1');
    await button('Continue').click();
    await shows('accepted');
  });

  it('numbers rows, and marks the wrong field, also once a row above it has gone', async () => {
    await choose('shop_place');
    for (const [sku, quantity] of [
      ['a', '1'],
      ['b', 'two'],
      ['', '3'],
    ]) {
      await button('Add lines').click();
      await page.keyboard.type(sku);
      await page.keyboard.press('Tab');
      await page.keyboard.type(quantity);
    }
    await call();
    await shows(/^Error/);
    await picture('rows');
    expect(await page.locator('.item > .field > .name').allTextContents()).to.deep.equal([
      'lines[0]',
      'lines[1]',
      'lines[2]',
    ]);
    expect(await marked()).to.deep.equal(['lines[1].quantity', 'lines[2].sku']);
    await button('Remove from lines').first().click();
    await field('lines[1].sku').fill('c');
    expect([await marked(), await field('lines[0].quantity').inputValue()]).to.deep.equal([
      ['lines[0].quantity'],
      'two',
    ]);
  });

  it('opens the first match on Enter, and calls on Enter in a select', async () => {
    await choose('shop_pick');
    await field('Filter').fill('shop_p');
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name: 'shop_place' }).waitFor();
    await choose('shop_pick');
    await field('size').selectOption('M');
    await field('size').press('Enter');
    await shows('picked M');
  });

  it('takes a pasted token as a bearer token, and shows it on the closed panel', async () => {
    await choose('shop_who');
    for (const [pasted, token] of [
      ['a.b-c=', 'a.b-c='],
      [' "Bearer t2"\n', 't2'],
      ['Authorization: Bearer t3', 't3'],
      ['{\n"accessToken": "t4"}', 't4'],
    ]) {
      await setHeaders(pasted);
      expect(await page.locator('.headers summary').innerText()).to.include('bearer token set');
      await call();
      await shows(`sent Bearer ${token}`);
    }
    expect(await page.evaluate(() => JSON.stringify([{ ...sessionStorage }, { ...localStorage }]))).not.to.include(
      't4',
    );
    await setHeaders('X-A: 1\nBearer abc…');
    await call();
    await page.getByText('Line 2 is not a header').waitFor();
    await field('Headers').fill('');
    await page.locator('.headers summary').click();
  });

  it('sends a chosen file, or one that is typed', async () => {
    await choose('shop_upload');
    await field('A file for file').setInputFiles({
      name: 'a.png',
      mimeType: 'image/png',
      buffer: Buffer.from([0, 255]),
    });
    await page.getByText('2 bytes').waitFor();
    await call();
    await shows('a.png image/png 00ff');
    await button('Clear file').click();
    await field('file.name').fill('b.txt');
    await field('file.text').fill('A');
    await picture('file');
    await call();
    await shows(/^b\.txt .*41$/);
  });

  it('fetches the next part of a result, and picks its fields', async () => {
    await run('shop_rows');
    const first = await answer();
    await picture('part');
    await button('Next part').click();
    expect([...first, ...(await answer())].map(({ id }) => id)).to.deep.equal([...Array(12).keys()]);
    expect(await button('Next part').count()).to.equal(0);
    await button('Add fields').click();
    await page.keyboard.type('id\n');
    expect((await answer())[11]).to.deep.equal({ id: 11 });
  });

  it('follows a task to its result, answers its question, and cancels it, with headers too', async () => {
    for (const [round, headers] of ['X-Tenant: acme', ''].entries()) {
      await setHeaders(headers);
      await run('shop_report');
      await shows('Adding up (1 of 2)');
      await button('Cancel').click();
      await until(() => runs('stopped') > round, 'the task to stop');
      await run('shop_audit');
      await button('Answer').click();
      await shows('year 2030');
    }
    await run('shop_report');
    await shows('Adding up (1 of 2)');
    app.write({ 'go.log': '' });
    await shows('reported');
  });

  it('says plainly that a save has overtaken a confirmation', async () => {
    await run('shop_wipe');
    await shows('Wipe the shop?');
    await save(app, shop());
    await button('Confirm').click();
    await shows('The project was reloaded while the question was open');
    expect(runs('wiped')).to.equal(0);
  });

  it('brings an outcome and a failed save into view in a narrow window', async () => {
    const isInView = (locator) =>
      locator.evaluate((element) => {
        const { left, top, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + 5, top + height / 2));
      });
    await page.setViewportSize({ width: 375, height: 667 });
    await page.emulateMedia({ colorScheme: 'dark' });
    await choose('shop_place');
    await field('lines[0].sku').press('Enter');
    await shows(/^Error/);
    expect(await isInView(result().locator('pre'))).to.equal(true);
    app.write(shop('broken(: 1) {}'));
    const heading = page.getByRole('heading', { name: 'Your change did not load' });
    await heading.waitFor();
    await picture('narrow');
    expect(await isInView(heading)).to.equal(true);
    await page.setViewportSize({ width: 1280, height: 800 });
    await save(app, shop());
  });

  it('has logged no error so far', () => expect(faults).to.deep.equal([]));

  it('says that the process crashed, also once it has started again', async () => {
    await run('shop_crash');
    await shows(/process.* (?:ended|has stopped)/);
    expect(await result().innerText()).not.to.include('jsonrpc');
    await page.getByRole('alert').getByText('and was started again').waitFor();
    await page.reload();
    await page.getByRole('alert').getByText('exit code 3').waitFor();
    await picture('crash');
    await button('Dismiss').click();
    expect(await page.getByRole('alert').count()).to.equal(0);
  });

  it('works in seven tabs, and they hear of a save after the first has closed', async () => {
    const tabs = [page];
    while (tabs.length < 7) {
      tabs.push((page = await page.context().newPage()));
      await page.goto(new URL('/#tool/shop_count', server.url).href);
      await call();
      await shows('counted');
    }
    await tabs.shift().close();
    app.write(shop('@McpTool() added(): void {}'));
    for (const tab of tabs) await tab.locator('#entries a', { hasText: 'shop_added' }).waitFor();
  });
});
