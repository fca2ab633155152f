import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { redisStore } from '@class2mcp/redis';
import { expect } from 'chai';
import { redisProgram } from '../../examples/cluster/launch/redis.js';
import { SECRET, serveNotes, WITH_JWT } from '../login/support/notes.js';
import { signedIn, visitor } from '../login/support/visitor.js';
import { muteStderr } from '../production/support/bank.js';
import { onCleanup, until } from '../support/lifetime.js';

const EMAIL = 'ann@example.com';
const together = (work) => Promise.all(Array.from({ length: 6 }, work));

describe('signing in to three nodes that share Redis, each request going to the next', () => {
  muteStderr();
  let dir, redis, site;
  const addNode = () => site.addNode({ store: redisStore(redis.url) });

  before(async () => {
    dir = mkdtempSync(join(tmpdir(), 'class2mcp-redis-'));
    onCleanup(() => rmSync(dir, { recursive: true }));
    redis = await redisProgram(dir);
    onCleanup(() => redis.stop('SIGKILL'));
    await redis.start();
    site = await serveNotes({ ...WITH_JWT, secret: SECRET }, { store: redisStore(redis.url) });
    await Promise.all([addNode(), addNode()]);
  });

  it('refreshes either token once, however many nodes are asked', async () => {
    const user = await signedIn(site.url);
    site.application.passes.clear();
    expect(await together(async () => (await user.call('mine')).user)).to.deep.equal(Array(6).fill(EMAIL));
    expect(site.application.times('POST /renew')).to.equal(1);
    const answers = await together(() => user.refresh());
    expect(answers).to.deep.equal(Array(6).fill({ ...answers[0], status: 200 }));
  });

  it('exchanges a code on one node only, and revokes on all at once', async () => {
    const user = await visitor(site.url);
    const code = await user.code(EMAIL);
    expect((await together(() => user.redeem(code))).filter(({ status }) => status === 200)).to.have.length(1);
    await user.signIn();
    expect(await together(async () => (await user.call('mine')).status)).to.deep.equal(Array(6).fill(200));
    await user.ask('revoke', { token: user.tokens.refresh_token });
    expect(await together(async () => (await user.call('mine')).status)).to.deep.equal(Array(6).fill(401));
  });

  it('writes no password, credential, token or account name in clear', async () => {
    const { tokens } = await signedIn(site.url);
    const files = readdirSync(dir, { recursive: true }).filter((file) => file.endsWith('.aof'));
    const written = files.map((file) => readFileSync(join(dir, file), 'latin1')).join('');
    expect(written).to.include('class2mcp:value:login:');
    const secrets = ['horse', EMAIL, tokens.access_token, tokens.refresh_token, ...site.application.issued];
    expect(secrets.filter((secret) => written.includes(secret))).to.deep.equal([]);
  });

  it('answers 503 while Redis is down, and signs nobody out, though every node restarts', async () => {
    const user = await signedIn(site.url);
    const page = await user.page();
    await redis.stop();
    const answers = [
      user.call('mine'),
      user.refresh(),
      user.ask('revoke', { token: 'any' }),
      page.submit({ email: EMAIL }),
    ];
    expect((await Promise.all(answers)).map(({ status }) => status)).to.deep.equal([503, 503, 503, 503]);
    await redis.start();
    await Promise.all(site.nodes.splice(0).map((node) => node.close()));
    await addNode();
    await until(async () => (await user.call('mine')).status !== 503, 'Redis to be back');
    expect((await user.call('mine', (await user.refresh()).access_token)).user).to.equal(EMAIL);
  });
});
