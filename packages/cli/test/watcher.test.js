import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { watchProject } from '../dist/dev/watcher.js';

describe('the watcher of class2mcp dev', () => {
  let dir, watcher;
  let [changes, writes] = [0, 0];
  const at = (path) => join(dir, path);
  const write = (path) => {
    mkdirSync(dirname(at(path)), { recursive: true });
    writeFileSync(at(path), `// ${writes++}`);
  };
  /** File events come from the system, so only time can show that there is none. */
  async function isNoticed(change, waitMs) {
    await sleep(150);
    const before = changes;
    change();
    for (const end = Date.now() + waitMs; changes === before && Date.now() < end;) await sleep(10);
    return changes > before;
  }
  const notices = async (...steps) => {
    for (const step of steps) expect(await isNoticed(step, 10_000), String(step)).to.equal(true);
  };
  const named = ['app/words.json', 'app/.config/own.json', 'app/dist/plugin.js', 'linked/index.js'];
  before(async () => {
    dir = realpathSync(mkdtempSync(join(tmpdir(), 'watcher-')));
    for (const path of ['app/src/a.ts', 'app/node_modules/x/index.js', 'other/b.ts', ...named]) write(path);
    watcher = watchProject([at('app'), at('other/**/*.ts')], () => changes++);
    await watcher.ready;
    watcher.add([...named, 'app/src/a.ts', 'app/src'].map(at));
  });
  after(() => {
    watcher.close();
    rmSync(dir, { recursive: true });
  });

  it('ignores data, output, dependencies, empty folders and the neighbours of a named file', async () => {
    const paths = ['data.json', 'src/a.log', 'dist/a.js', 'node_modules/x/index.js', '.git/a.js', 'uploads/a.png'];
    const change = () => [...paths.map((path) => `app/${path}`), 'linked/other.js'].forEach(write);
    expect(await isNoticed(change, 500)).to.equal(false);
    expect(changes).to.equal(0);
  });

  it('notices each save by renaming, and each named file', async () => {
    for (const path of ['app/src/a.ts', ...named]) {
      const replace = () => (write(`${path}.tmp`), renameSync(at(`${path}.tmp`), at(path)));
      for (const step of [replace, replace, () => write(path)]) {
        expect(await isNoticed(step, 10_000), path).to.equal(true);
      }
    }
  });

  it('notices files and folders that come and go, under a glob too', () =>
    notices(
      () => write('app/class2mcp.config.json'),
      () => write('app/.env'),
      () => write('app/src/new/deep/c.ts'),
      () => write('app/src/new/deep/c.ts'),
      () => renameSync(at('app/src/new'), at('gone')),
      () => rmSync(at('app/src'), { recursive: true }),
      () => write('app/src/a.ts'),
      () => write('app/src/a.ts'),
      () => write('other/more/d.ts'),
      () => rmSync(at('app/words.json')),
      () => write('app/words.json'),
    ));
});
