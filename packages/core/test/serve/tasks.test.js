import { mock } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { ToolError } from '@class2mcp/core';
import { emptyRegistry } from '@class2mcp/core/internal/run';
import { expect } from 'chai';
import { connectClient, connectHttp, ERAS, LEGACY, text } from '../../../../test/support/clients.js';
import { until } from '../../../../test/support/lifetime.js';
import { allAnswers, AUTH, authOf, bearer, json, nextOf, open, quietly, say, taskClient, tool } from './shop.js';

const EXTENSION = 'io.modelcontextprotocol/tasks';
const UNKNOWN = 'There is no result with this id. It may have expired.';
const NAME = { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] };
const ANN = { action: 'accept', content: { name: 'Ann' } };
const long = (run, more) => tool(run, { task: true, ...more });

/** A long tool that the test ends by hand. `runs` has each run's `context`, `finish` and `fail`. */
function held(more) {
  const runs = [];
  const job = long((_, context) => new Promise((finish, fail) => runs.push({ context, finish, fail })), more);
  return { runs, job };
}

/** It asks once its caller has been given an id. */
function askingLater() {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const job = long(async (_, context) => {
    await released;
    const answers = await Promise.all(['a', 'b'].map((key) => context.elicit('Who?', NAME, { key })));
    return say(answers.map(({ content }) => content.name).join());
  });
  return { job, release };
}

const BRIEF = { tasks: { waitMs: 5 } };

describe('a long call, by the tasks extension', () => {
  quietly();
  async function serve(tools, options) {
    const app = open(tools, { auth: AUTH, ...options });
    const { url } = await app.listen({ port: 0 });
    const send = taskClient(url, bearer('ann+boss'));
    const start = async (name = 'job', args = {}) => (await send('tools/call', { name, arguments: args })).result;
    const get = async (taskId) => (await send('tasks/get', { taskId })).result;
    const reaches = (taskId, status) =>
      until(async () => [await get(taskId)].find((task) => task.status === status), status, 20_000);
    return { app, url, send, start, get, reaches };
  }

  it('is a task whose status is its progress, and then its result', async () => {
    const { runs, job } = held();
    const seen = [];
    const middleware = [({ name }, next) => (seen.push(name), next())];
    const { start, get, reaches } = await serve({ job }, { middleware });
    const { resultType, taskId, status } = await start();
    expect([resultType, status, runs[0].context.auth.extra.sub]).to.deep.equal(['task', 'working', 'ann']);
    await runs[0].context.progress(2, 5, 'Reading');
    expect(await get(taskId)).to.include({ status: 'working', statusMessage: 'Reading (2 of 5)' });
    runs[0].finish(say('done'));
    expect(text((await reaches(taskId, 'completed')).result)).to.equal('done');
    expect(seen).to.deep.equal(['job']);
  });

  it('stays cancelled, whatever the method does afterwards', async () => {
    const { runs, job } = held();
    const { start, send, get } = await serve({ job });
    const { taskId } = await start();
    await send('tasks/cancel', { taskId });
    await until(() => runs[0].context.signal.aborted, 'the signal');
    runs[0].finish(say('late'));
    expect(await get(taskId))
      .to.include({ status: 'cancelled' })
      .and.not.have.property('result');
  });

  it('completes with a ToolError, and fails, masked, with any other error or its time limit', async () => {
    const { runs, job } = held();
    const { start, reaches } = await serve({ job, slow: held({ timeoutMs: 20 }).job });
    const [told, masked, slow] = [await start(), await start(), await start('slow')];
    runs[0].fail(new ToolError('No stock.'));
    runs[1].fail(new Error('password=hunter2'));
    expect((await reaches(told.taskId, 'completed')).result).to.deep.include({ ...say('No stock.'), isError: true });
    expect(JSON.stringify(await reaches(masked.taskId, 'failed')))
      .to.include('internal error')
      .and.not.include('hunter2');
    expect((await reaches(slow.taskId, 'failed')).error.message).to.include('[limits.timeoutMs]');
  });

  it('gives one error for an id that is unknown, foreign, or of a tool that the caller has lost', async () => {
    const { runs, job } = held({ scopes: ['boss'] });
    const { url, start, send, get } = await serve({ job });
    const { taskId } = await start();
    const { error } = await send('tasks/get', { taskId: 'f'.repeat(32) });
    expect(error.code).to.equal(-32602);
    for (const token of ['bob+boss', 'ann']) {
      for (const method of ['tasks/get', 'tasks/update', 'tasks/cancel']) {
        expect((await taskClient(url, bearer(token))(method, { taskId })).error).to.deep.equal(error);
      }
    }
    expect((await get(taskId)).status).to.equal('working');
    runs[0].finish(say(''));
  });

  it('waits for the answers to its questions, and takes only valid ones', async () => {
    const { job, release } = askingLater();
    const { start, send, get, reaches } = await serve({ job });
    const { taskId } = await start();
    release();
    expect((await reaches(taskId, 'input_required')).inputRequests).to.have.keys('a', 'b');
    const update = (inputResponses) => send('tasks/update', { taskId, inputResponses });
    expect((await update({ a: { action: 'accept', content: { name: 5 } } })).error.code).to.equal(-32602);
    await update({ a: ANN });
    expect((await get(taskId)).inputRequests).to.have.keys('b');
    await update({ b: ANN });
    expect(text((await reaches(taskId, 'completed')).result)).to.equal('Ann,Ann');
  });

  it('is confirmed before it is made, once', async () => {
    const { runs, job } = held({ confirm: 'Sure?' });
    const { start, send } = await serve({ job });
    const { resultType, requestState } = await start();
    expect([resultType, runs.length]).to.deep.equal(['input_required', 0]);
    const inputResponses = { confirm: { action: 'accept', content: { confirm: true } } };
    const yes = async () => (await send('tools/call', { name: 'job', requestState, inputResponses })).result;
    expect([(await yes()).resultType, (await yes()).isError, runs.length]).to.deep.equal(['task', true, 1]);
    runs[0].finish(say(''));
  });

  it('is made through call_tool too, and gives a long result in parts', async () => {
    const rows = Array.from({ length: 300 }, (_, id) => ({ id }));
    const options = { search: true, results: { maxChars: 1000 } };
    const { url, start, reaches } = await serve({ job: long(() => json({ rows })) }, options);
    const { result } = await reaches((await start('call_tool', { name: 'job' })).taskId, 'completed');
    const { call } = await connectHttp(url, { headers: bearer('ann') });
    const answers = [result, ...(await allAnswers(call, 'get_result', { id: nextOf(result) }))];
    expect(answers.flatMap(({ structuredContent }) => structuredContent.rows)).to.deep.equal(rows);
  });

  it('is offered only where there is a long tool, and only to a 2026 client', async () => {
    for (const [tools, era, isOffered] of [
      [{ job: held().job }, ERAS[0], true],
      [{ job: held().job }, LEGACY, false],
      [{ quick: tool(() => say('')) }, ERAS[0], false],
    ]) {
      const app = open(tools);
      const { url } = await app.listen({ port: 0 });
      for (const { client } of [await connectHttp(url, { era }), await connectClient(app.connect(), { era })]) {
        expect(EXTENSION in (client.getServerCapabilities().extensions ?? {})).to.equal(isOffered);
      }
    }
  });

  it('is no task if its tool came after the server had told what it offers', async () => {
    const { app, start } = await serve({});
    app.replace({ ...emptyRegistry(), tools: new Map([['job', long(() => say('done'))('job')]]) });
    expect(await start()).to.deep.include({ resultType: 'complete', ...say('done') });
  });

  it("refuses a client without the extension, where the tool says 'required'", async () => {
    const { runs, job } = held({ task: 'required' });
    const { app, url } = await serve({ job });
    const { error } = await taskClient(url, bearer('ann'), {})('tools/call', { name: 'job' });
    expect([error.code, error.data.requiredCapabilities]).to.deep.equal([-32021, { extensions: { [EXTENSION]: {} } }]);
    const old = await connectHttp(url, { era: LEGACY, headers: bearer('ann') });
    for (const result of [await old.call('job'), await app.call('job')]) expect(text(result)).to.include(EXTENSION);
    expect(runs).to.have.length(0);
  });
});

describe('a long call, by get_result', () => {
  quietly();
  afterEach(() => mock.timers.reset());

  for (const era of ERAS) {
    it(`answers at once if it can, and else tells how to come back (${era})`, async () => {
      const { runs, job } = held();
      const quick = await connectClient(open({ job: long(() => say('quick')) }).connect(), { era });
      expect((await quick.call('job')).content).to.deep.equal(say('quick').content);
      const { call } = await connectHttp((await open({ job }, BRIEF).listen({ port: 0 })).url, { era });
      const id = nextOf(await call('job'));
      await runs[0].context.progress(1, 4);
      const waiting = await call('get_result', { id });
      expect(text(waiting)).to.include('still running: 1 of 4').and.include(id);
      expect([nextOf(waiting), waiting.isError]).to.deep.equal([id, undefined]);
      runs[0].finish(say('done'));
      expect([text((await allAnswers(call, 'get_result', { id })).at(-1)), runs.length]).to.deep.equal(['done', 1]);
    });

    it(`asks for confirmation, and asks early and late questions (${era})`, async () => {
      const { job, release } = askingLater();
      const early = long(async (_, context) => say((await context.elicit('Who?', NAME)).content.name), {
        confirm: 'Sure?',
      });
      const asked = [];
      const answer = ({ params: { message } }) => {
        asked.push(message);
        return message === 'Sure?' ? { action: 'accept', content: { confirm: true } } : ANN;
      };
      const options = { era, capabilities: { elicitation: {} }, handlers: { 'elicitation/create': answer } };
      const { call } = await connectClient(open({ job, early }, BRIEF).connect(), options);
      expect(text((await allAnswers(call, 'early')).at(-1))).to.equal('Ann');
      expect(asked).to.deep.equal(['Sure?', 'Who?']);
      const id = nextOf(await call('job'));
      release();
      expect(text((await allAnswers(call, 'get_result', { id })).at(-1))).to.equal('Ann,Ann');
    });
  }

  it('stops the method if its caller leaves before it has an id', async () => {
    const { runs, job } = held();
    const leaving = new AbortController();
    const calling = open({ job }).call('job', {}, { signal: leaving.signal });
    await until(() => runs.length, 'the run');
    leaving.abort();
    await calling.catch(() => {});
    await until(() => runs[0].context.signal.aborted, 'the signal', 5000);
  });

  it('has an hour to run, and is kept for ttlMs after it ends', async () => {
    const { runs, job } = held();
    const { call } = open({ job }, { tasks: { waitMs: 0, ttlMs: 5000 } });
    const ann = { auth: authOf('ann') };
    mock.timers.enable({ apis: ['setTimeout'] });
    const id = nextOf(await call('job', {}, ann));
    const after = async (ms, caller = ann) => {
      mock.timers.tick(ms);
      await nextTurn();
      return text(await call('get_result', { id }, caller));
    };
    expect(await after(0, { auth: authOf('bob') })).to.equal(UNKNOWN);
    expect(await after(3_590_000)).to.include('still running');
    expect(await after(10_000)).to.include('the limit is 3600000 ms');
    expect(runs[0].context.signal.aborted).to.equal(true);
    expect([await after(4999), await after(1)].map((said) => said === UNKNOWN)).to.deep.equal([false, true]);
  });

  it("counts towards its caller's share of maxCalls while it runs", async () => {
    const { runs, job } = held();
    const { call } = open({ job }, { ...BRIEF, limits: { maxCalls: 4 } });
    const start = async (who) => text(await call('job', {}, { auth: authOf(who) }));
    await Promise.all([start('ann'), start('ann')]);
    expect(await start('ann')).to.include('[limits.maxCalls]');
    expect(await start('bob')).to.include('still running');
    for (const { finish } of runs) finish(say(''));
  });

  it('is waited for by close', async () => {
    const { runs, job } = held();
    const app = open({ job }, { tasks: { waitMs: 5 } });
    await app.call('job');
    const order = [];
    const closing = app.close().then(() => order.push('closed'));
    for (let turn = 0; turn < 20; turn++) await nextTurn();
    order.push('finished');
    runs[0].finish(say(''));
    await closing;
    expect(order).to.deep.equal(['finished', 'closed']);
  });

  it('needs a stateKey beside a queue', () => {
    const tasks = { queue: { open() {} } };
    expect(() => open({}, { tasks })).to.throw(/stateKey/);
    expect(() => open({}, { tasks: { queue: {} } })).to.throw(/redisTasks/);
  });
});
