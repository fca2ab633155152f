import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { command, project, root } from '../../test/support/project.js';
import { manyTools } from './many-tools.js';
import { median, ms, timed } from './timing.js';

/** Runs in the page. The time from each event to the end of the frame that shows it. */
async function timeEvents() {
  const filter = document.getElementById('filter');
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const time = async (event) => {
    await painted();
    const started = performance.now();
    filter.dispatchEvent(event);
    await painted();
    return performance.now() - started;
  };
  const times = { typing: [], choosing: [] };
  for (let round = 0; round < 5; round++) {
    for (const value of ['t', 'ti', 'tic', 'ticket', 'ticket m', '']) {
      filter.value = value;
      times.typing.push(await time(new Event('input')));
    }
    for (let n = 0; n < 6; n++) times.choosing.push(await time(new KeyboardEvent('keydown', { key: 'ArrowDown' })));
  }
  return times;
}

/** The page of a project with 1,000 tools, in Chromium. */
export async function measure() {
  execFileSync(process.execPath, [join(root, 'scripts/install.js'), 'test/system/dev-page']);
  const { openPage } = await import('../../test/system/dev-page/browser.js');
  const server = await project(manyTools(1000)).listen(command, 'dev', 'src', '--port', '0');
  const { page } = await openPage(server.url);
  const opens = [];
  for (let n = 0; n < 5; n++) {
    opens.push(await timed(() => page.reload().then(() => page.waitForFunction(() => document.links.length === 1000))));
  }
  const { typing, choosing } = await page.evaluate(timeEvents);
  const spread = (times) => `${ms(median(times))}, ${ms(Math.max(...times))} at worst`;
  return {
    'opening the page': spread(opens),
    'a key in the filter': spread(typing),
    'choosing a tool': spread(choosing),
  };
}
