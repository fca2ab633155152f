import { once } from 'node:events';
import { createServer } from 'node:net';
import { inspect } from 'node:util';
import { redisStore } from '@class2mcp/redis';
import { expect } from 'chai';
import { captureStderr } from '../../core/test/support/stderr.js';

describe('redisStore, with no Redis', () => {
  it('refuses what is no Redis URL, without quoting it', () => {
    const urls = [
      'http://:secret@host',
      'redis://:secret@',
      'redis://:secret%@host',
      'redis://:1/secret@host',
      undefined,
    ];
    for (const url of urls) {
      expect(() => redisStore(url), url)
        .to.throw(/invalid-redis-url/)
        .that.satisfies((error) => !inspect(error).includes('secret'));
    }
  });

  it('connects only when used, then refuses to spend, and still tells its own listeners', async () => {
    let connections = 0;
    const server = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    server.on('connection', () => connections++);
    await once(server, 'listening');
    const url = `redis://:p%40ss-secret@127.0.0.1:${server.address().port}`;
    await redisStore(url).close();
    expect(connections).to.equal(0);

    const store = redisStore(url);
    const heard = [];
    const log = await captureStderr(async () => {
      store.subscribe(({ kind }) => heard.push(kind));
      store.publish({ kind: 'tools_list_changed' });
      expect(await store.spend('id', 1000).catch((error) => error.message)).to.equal('Redis is down.');
      await store.close();
    });
    server.close();
    expect([heard, log.map(({ event }) => event)]).to.deep.equal([['tools_list_changed'], ['store-unavailable']]);
    expect(JSON.stringify(log)).not.to.include('secret');
  });
});
