import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { onCleanup } from '../../support/lifetime.js';

/** Starts the system's Chromium, or the one that CHROMIUM names. */
export async function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? ['/usr/bin/chromium', '/usr/bin/chromium-browser'].find(existsSync);
  if (!executablePath) throw new Error('Chromium is not installed. Install it, or set CHROMIUM to its path.');
  const browser = await chromium.launch({ executablePath });
  onCleanup(() => browser.close());
  return browser;
}

/** Opens the page of the dev server at `url`. */
export async function openPage(url, options) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(20_000);
  const [faults, requests] = [[], []];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(new URL('/', url).href);
  await page.locator('#entries a').first().waitFor();
  return { page, faults, requests };
}
