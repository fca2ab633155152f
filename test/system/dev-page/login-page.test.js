// SCREENSHOTS names a folder to leave pictures of the page in.
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect } from 'chai';
import { chromium } from 'playwright-core';
import { PASSWORD, serveNotes } from '../../login/support/notes.js';
import { visitor } from '../../login/support/visitor.js';
import { muteStderr, originOf } from '../../production/support/bank.js';
import { onCleanup } from '../../support/lifetime.js';

describe('the sign-in page, in Chromium', () => {
  muteStderr();
  let browser, url, back;
  before(async () => {
    const executablePath = process.env.CHROMIUM ?? ['/usr/bin/chromium', '/usr/bin/chromium-browser'].find(existsSync);
    browser = await chromium.launch({ executablePath });
    onCleanup(() => browser.close());
    ({ url } = await serveNotes());
    back = `${await originOf(createServer((_, response) => response.end('Back')))}/back`;
  });

  async function open(name, options, redirect = back) {
    const user = await visitor(url, { metadata: { client_name: name, redirect_uris: [redirect] } });
    const page = await browser.newPage({ viewport: { width: 560, height: 680 }, ...options });
    const faults = [];
    page.on('console', (message) => /Content Security Policy/i.test(message.text()) && faults.push(message.text()));
    await page.goto(user.link({ redirect_uri: redirect, scope: 'notes:read' }));
    const picture = (file) =>
      process.env.SCREENSHOTS && page.screenshot({ path: join(process.env.SCREENSHOTS, file), fullPage: true });
    return { user, page, faults, picture };
  }

  it('signs in by keyboard alone, after a wrong password', async () => {
    const { user, page, faults, picture } = await open('Desk helper');
    await page.locator('[name=email]:focus').waitFor();
    await page.keyboard.type('ann@example.com');
    await page.keyboard.press('Tab');
    await page.keyboard.type('wrong\n');
    expect(await page.getByRole('alert').innerText()).to.include('not accepted');
    expect(await page.getByLabel('Email').inputValue()).to.equal('ann@example.com');
    await page.locator('[type=password]:focus').waitFor();
    await picture('login-wrong.png');
    await page.keyboard.type(`${PASSWORD}\n`);
    await page.waitForURL(`${back}?*`);
    const tokens = await user.redeem(new URL(page.url()).searchParams.get('code'), { redirect_uri: back });
    expect([(await user.call('mine', tokens.access_token)).user, faults]).to.deep.equal(['ann@example.com', []]);
  });

  it('can be cancelled with its fields empty', async () => {
    const { page } = await open('Desk helper');
    await page.getByRole('button', { name: 'Cancel' }).click();
    await page.waitForURL(/error=access_denied/);
  });

  it('says which client asks, for what and where access goes, in light and in dark', async () => {
    const grounds = [];
    for (const colorScheme of ['light', 'dark']) {
      const { page, picture } = await open('Desk helper', { colorScheme }, 'https://desk.example.com/callback');
      expect(await page.locator('main').innerText()).to.match(
        /Notes[^]*Desk helper[^]*notes:read[^]*desk\.example\.com/,
      );
      grounds.push(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
      await picture(`login-${colorScheme}.png`);
    }
    expect(grounds).to.deep.equal(['rgb(244, 245, 247)', 'rgb(16, 19, 23)']);
  });

  it('fits a narrow window, and shows a long name with markup as text', async () => {
    const name = `<img src=x>${'W'.repeat(80)}`;
    const { page, picture } = await open(name, { viewport: { width: 280, height: 600 } });
    expect([await page.locator('bdi').innerText(), await page.locator('img').count()]).to.deep.equal([name, 0]);
    expect(await page.evaluate('document.documentElement.scrollWidth')).to.equal(280);
    await picture('login-narrow.png');
  });
});
