import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { redisStore, redisTasks } from '@class2mcp/redis';
import { expect } from 'chai';
import { redisProgram } from '../../examples/cluster/launch/redis.js';
import {
  allAnswers,
  AUTH,
  bearer,
  json,
  nextOf,
  open,
  say,
  taskClient,
  tool,
} from '../../packages/core/test/serve/shop.js';
import { connectHttp, text } from '../support/clients.js';
import { onCleanup, until } from '../support/lifetime.js';

const NAME = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] };
const ANN = { action: 'accept', content: { name: 'Ann' } };
const TOKEN = 'private-token';
const headers = { ...bearer(TOKEN), 'x-tenant': 'private-tenant' };

describe('tasks on BullMQ', () => {
  let dir, redis, urls;
  let [running, mostRunning] = [0, 0];
  const rows = Array.from({ length: 300 }, (_, id) => ({ id, note: 'private-row' }));
  const tools = Object.fromEntries(
    Object.entries({
      who: ({ word }, { auth, headers: sent }) => say(`${word} ${auth.token} ${sent.get('x-tenant')}`),
      ask: async (_, context) => say((await context.elicit('Who?', NAME, { key: 'who' })).content.name),
      rows: () => json({ rows }),
      async busy() {
        mostRunning = Math.max(mostRunning, ++running);
        await sleep(300);
        running--;
        return say('');
      },
    }).map(([name, run]) => [name, tool(run, { task: true })]),
  );

  before(async () => {
    dir = mkdtempSync(join(tmpdir(), 'class2mcp-redis-'));
    onCleanup(() => rmSync(dir, { recursive: true }));
    redis = await redisProgram(dir);
    onCleanup(() => redis.stop('SIGKILL'));
    await redis.start();
    const node = async () => {
      const tasks = { queue: redisTasks(redis.url, { concurrency: 2 }) };
      const shared = {
        auth: AUTH,
        stateKey: 'k'.repeat(32),
        store: redisStore(redis.url),
        results: { maxChars: 2000 },
      };
      return (await open(tools, { ...shared, tasks }).listen({ port: 0 })).url;
    };
    urls = await Promise.all([node(), node()]);
  });

  it("run with their caller's credential, and leave nothing readable in Redis", async () => {
    const sessions = await Promise.all(urls.map((url) => connectHttp(url, { headers })));
    expect(text(await sessions[0].call('who', { word: 'private-word' }))).to.equal(
      `private-word ${TOKEN} private-tenant`,
    );
    let turn = 0;
    const answers = await allAnswers((...call) => sessions[turn++ % 2].call(...call), 'rows');
    expect(answers.flatMap(({ structuredContent }) => structuredContent.rows)).to.deep.equal(rows);

    // Redis has written down every command that changed anything.
    const log = readdirSync(dir, { recursive: true })
      .filter((file) => file.endsWith('.aof'))
      .map((file) => readFileSync(join(dir, file), 'latin1'))
      .join('');
    const decoded = log.split(/[^\w-]/).map((word) => Buffer.from(word, 'base64url').toString('latin1'));
    expect(log).to.include('class2mcp:queue').and.include('class2mcp:task').and.include('class2mcp:value:kept');
    expect(log + decoded.join()).not.to.match(new RegExp(`private-|${nextOf(answers[0]).slice(0, 32)}`));
  });

  it('take through one node the answer to a question that another reported', async () => {
    const [one, two] = urls.map((url) => taskClient(url, headers));
    const { taskId } = (await one('tools/call', { name: 'ask' })).result;
    const reaches = (send, status) =>
      until(async () => [(await send('tasks/get', { taskId })).result].find((task) => task.status === status), status);
    expect((await reaches(one, 'input_required')).inputRequests).to.have.keys('who');
    await Promise.all([one, two].map((send) => send('tasks/update', { taskId, inputResponses: { who: ANN } })));
    expect(text((await reaches(two, 'completed')).result)).to.equal('Ann');

    const handlers = { 'elicitation/create': () => ANN };
    const { call } = await connectHttp(urls[1], { headers, capabilities: { elicitation: {} }, handlers });
    expect(text(await call('ask'))).to.equal('Ann');
  });

  it('run at most `concurrency` at once on each node', async () => {
    const { call } = await connectHttp(urls[0], { headers });
    const results = await Promise.all(Array.from({ length: 12 }, () => call('busy')));
    expect(results.filter(({ isError }) => isError)).to.deep.equal([]);
    expect(mostRunning).to.be.within(2, 4);
  });

  it('are refused while Redis is down, and start again when it is back', async () => {
    const { call } = await connectHttp(urls[0], { headers });
    await redis.stop();
    expect((await call('who')).isError).to.equal(true);
    await redis.start();
    await until(async () => text(await call('who', { word: 'back' })).startsWith('back'), 'a task to run');
  });
});
