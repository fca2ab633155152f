import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { redisStore } from '@class2mcp/redis';
import { createClient } from '@redis/client';
import { expect } from 'chai';
import { redisProgram } from '../../examples/cluster/launch/redis.js';
import { failures } from '../production/support/wire.js';
import { onCleanup, until } from '../support/lifetime.js';
import { projectAt, root } from '../support/project.js';

describe('a store in Redis', () => {
  let redis, one, two;
  const open = (url = redis.url) => {
    const store = redisStore(url);
    onCleanup(() => store.close());
    return store;
  };
  const works = (store) =>
    store.count('probe', 1000).then(
      () => true,
      () => false,
    );
  const run = (script) =>
    projectAt(root).node('--input-type=module', '-e', `import { redisStore } from '@class2mcp/redis'; ${script}`);

  before(async () => {
    const dir = mkdtempSync(join(tmpdir(), 'class2mcp-redis-'));
    onCleanup(() => rmSync(dir, { recursive: true }));
    redis = await redisProgram(dir);
    onCleanup(() => redis.stop('SIGKILL'));
    await redis.start();
    [one, two] = [open(), open()];
  });

  it('gives each call of all nodes a number of its own, until the window ends', async () => {
    const counts = await Promise.all([one, two, one, two].map((store) => store.count('ann', 1500)));
    expect(counts.map(({ calls }) => calls)).to.have.members([1, 2, 3, 4]);
    expect(counts[3].resetMs).to.be.within(1, 1500);
    await sleep(1600);
    expect((await two.count('ann', 1500)).calls).to.equal(1);
  });

  it('lets one of many spend an id', async () => {
    const spent = await Promise.all(Array.from({ length: 40 }, (_, at) => [one, two][at % 2].spend('race', 60_000)));
    expect(spent.filter(Boolean)).to.have.length(1);
  });

  it('tells each node of a change once, and no service in another database', async () => {
    const other = open(`${redis.url}/1`);
    const heard = [one, two, other].map((store) => {
      const uris = [];
      store.subscribe(({ uri }) => uris.push(uri));
      return uris;
    });
    expect(await other.spend('race', 60_000)).to.equal(true);
    one.publish({ kind: 'resource_updated', uri: 'a://1' });
    await until(() => heard[1].length === 1, 'the notice');
    two.publish({ kind: 'resource_updated', uri: 'a://2' });
    await until(() => heard[0].length >= 2, 'the second notice');
    expect(heard).to.deep.equal([['a://1', 'a://2'], ['a://1', 'a://2'], []]);
  });

  it('keeps a value for every node, until its time is up or it is deleted', async () => {
    await Promise.all([one.set('kept', 'é\n1', 60_000), one.set('brief', 'x', 1)]);
    await until(async () => (await two.get('brief')) === undefined, 'the value to expire');
    expect(await two.get('kept')).to.equal('é\n1');
    await two.delete('kept');
    expect(await one.get('kept')).to.equal(undefined);
  });

  it('loses only change notices when its user may use no channel, and says so once', async () => {
    const admin = await createClient({ url: redis.url }).connect();
    await admin.sendCommand(['ACL', 'SETUSER', 'narrow', 'on', '>word', '~*', 'resetchannels', '+@all']);
    admin.destroy();
    const { stdout, stderr } = await run(`
      const store = redisStore('redis://narrow:word@127.0.0.1:${redis.port}');
      store.subscribe(({ kind }) => console.log(kind));
      store.publish({ kind: 'tools_list_changed' });
      console.log(await store.spend('narrow', 60_000), await store.spend('narrow', 60_000));`);
    expect(stdout).to.equal('tools_list_changed\ntrue false\n');
    expect(failures(stderr).map(({ event }) => event)).to.deep.equal(['store-notices-refused']);
  });

  it('treats a Redis that hangs as down, and recovers', async () => {
    redis.signal('SIGSTOP');
    expect(await one.spend('hung', 60_000).catch((error) => error.message)).to.match(/did not answer/);
    expect(await one.spend('hung', 60_000).catch((error) => error.message)).to.match(/down/);
    redis.signal('SIGCONT');
    await until(() => works(one), 'the store to recover');
  });

  it('starts while Redis is down, and then hears notices like the rest', async () => {
    await redis.stop();
    const late = open();
    let heard = false;
    late.subscribe(() => (heard = true));
    expect(await works(late)).to.equal(false);
    await redis.start();
    await until(async () => (await works(late)) && works(one), 'the stores to connect');
    one.publish({ kind: 'tools_list_changed' });
    await until(() => heard, 'the notice');
  });

  it('reports a wrong password once, without quoting it, and holds no process open', async () => {
    const url = `redis://:wrong-secret@127.0.0.1:${redis.port}`;
    const { code, stderr } = await run(`
      await redisStore('${url}').spend('a', 1).catch(() => {});
      await new Promise((done) => setTimeout(done, 1500));`);
    expect([code, failures(stderr).map(({ event }) => event)]).to.deep.equal([0, ['store-unavailable']]);
    expect(stderr).to.include('WRONGPASS').and.not.include('wrong-secret');
    expect(await run(`console.log(await redisStore('${redis.url}').spend('new', 9))`)).to.include({ stdout: 'true\n' });
  });
});
