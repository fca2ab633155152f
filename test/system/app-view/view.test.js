import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect } from 'chai';
import { connectHttp } from '../../support/clients.js';
import { command, projectAt, root } from '../../support/project.js';
import { launchChromium } from '../dev-page/browser.js';

const example = projectAt(join(root, 'examples/app-view'));

describe('examples/app-view, through the official host bridge in Chromium', () => {
  it("shows the tool's result, and calls the tool again from the view", async () => {
    await example.succeed(example.exec('npm', ['run', 'build']));
    const { url } = await example.listen(command, 'serve', 'src', '--port', '0');
    const { client, tools, call } = await connectHttp(url);

    const { buildSync } = createRequire(join(example.dir, 'package.json'))('esbuild');
    const stdin = { contents: readFileSync(new URL('host.js', import.meta.url)), resolveDir: example.dir };
    const page = await (await launchChromium()).newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    await page.exposeFunction('callTool', (params) => call(params.name, params.arguments));
    await page.addScriptTag({ content: buildSync({ stdin, bundle: true, write: false }).outputFiles[0].text });

    const uri = await page.evaluate((tool) => globalThis.viewUriOf(tool), tools.sales_by_product);
    const [view] = (await client.readResource({ uri })).contents;
    expect([view.mimeType, view._meta]).to.deep.equal(['text/html;profile=mcp-app', { ui: { prefersBorder: true } }]);
    const args = { year: 2025 };
    await page.evaluate((given) => globalThis.show(...given), [view.text, args, await call('sales_by_product', args)]);

    const frame = page.frameLocator('iframe');
    await frame.getByText('Sales in 2025').waitFor();
    expect(await frame.getByRole('row').first().textContent()).to.equal('Mugs 120');
    await frame.getByRole('button').click();
    await frame.getByText('Sales in 2026').waitFor();
    expect([await frame.getByRole('row').first().textContent(), faults]).to.deep.equal(['Mugs 150', []]);
  });
});
