import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectHttp, text } from '../../test/support/clients.js';
import { until } from '../../test/support/lifetime.js';
import { command, project, root } from '../../test/support/project.js';
import { median, ms, timed } from './timing.js';

const ROUNDS = 9;
/** A person does not save again at once, so the next process has time to start. */
const PAUSE_MS = 2500;
const FILE = 'src/order.service.ts';

/** From a save in a copy of examples/orders to the first answer of the new code, in turn with a cold `list`. */
export async function measure() {
  const example = join(root, 'examples/orders');
  execFileSync(process.execPath, [join(root, 'scripts/install.js'), 'examples/orders']);
  const app = project({}, { under: example });
  for (const name of ['src', 'package.json', 'tsconfig.json', 'class2mcp.config.json']) {
    cpSync(join(example, name), join(app.dir, name), { recursive: true });
  }
  const source = readFileSync(join(app.dir, FILE), 'utf8');
  const server = await app.listen(command, 'dev', '--port', '0');
  const { call } = await connectHttp(server.url);

  const [saves, lists] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(PAUSE_MS);
    const list = async () => {
      // In a session of its own, as dev's processes are: Linux shares out a busy processor by session.
      const [code] = await once(
        spawn(process.execPath, [command, 'list'], { cwd: app.dir, detached: true, stdio: 'ignore' }),
        'exit',
      );
      if (code !== 0) throw new Error('class2mcp list failed.');
    };
    lists.push(await timed(list));
    const save = async () => {
      app.write({
        [FILE]: source.replace(
          'return this.orders.get(id);',
          `return { ...this.orders.get(id), customerId: 'round ${round}' };`,
        ),
      });
      // Asking the old version over and over would take the processor from the load.
      const mark = server.stderr.length;
      await until(() => server.stderr.includes('Reloaded', mark), 'the reload');
      if (!text(await call('order_get', { id: 1 })).includes(`round ${round}`))
        throw new Error('The old code answered.');
    };
    saves.push(await timed(save));
  }
  return {
    'save to new answer': ms(median(saves)),
    'cold class2mcp list': ms(median(lists)),
    ratio: (median(saves) / median(lists)).toFixed(2),
  };
}
