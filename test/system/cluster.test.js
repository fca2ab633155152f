import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { createCluster } from '../../examples/cluster/launch/cluster.js';
import { freePort } from '../../examples/cluster/launch/program.js';
import { nextOf, taskClient } from '../../packages/core/test/serve/shop.js';
import { callTool, listenTo, YES } from '../production/support/wire.js';
import { connectHttp, ERAS, text } from '../support/clients.js';
import { onCleanup, until } from '../support/lifetime.js';
import { projectAt, root } from '../support/project.js';

const example = projectAt(join(root, 'examples/cluster'));
const JOURNAL = 'ledger://journal';
const MAX_CALLS_UNDER_LOAD = 20_000;

let built;

async function startCluster(options) {
  await (built ??= example.succeed(example.exec('npm', ['run', 'build'])));
  let printed = '';
  const cluster = await createCluster({ ...options, log: (name, line) => (printed += `${name}: ${line}`) });
  onCleanup(cluster.stop);
  await cluster.start();
  const entries = () => [...readFileSync(cluster.journal, 'utf8').matchAll(/.+\n/g)].map(([line]) => JSON.parse(line));
  const runsOf = (payment) => entries().filter((entry) => entry.payment === payment).length;
  return { ...cluster, entries, runsOf, printed: () => printed };
}

/** Asks `url` for a refund, and gives the function that sends the person's yes to any node. */
async function askToRefund(url, payment) {
  const { result } = await callTool(url, 'ledger_refund', { payment });
  expect(result.inputRequests).to.have.keys('confirm');
  const round = { requestState: result.requestState, inputResponses: YES };
  return async (node) => (await callTool(node.url, 'ledger_refund', { payment }, { round })).result;
}

/** Pays from 12 connections, in both eras, while `disturb` runs. Half of the payments are slow. */
async function underLoad(cluster, label, disturb) {
  const answers = new Map();
  let going = true;
  const pay = async (_, worker) => {
    for (let count = 0; going && answers.size < MAX_CALLS_UNDER_LOAD; count++) {
      const payment = `${label}-${worker}-${count}`;
      const args = { payment, settleMs: worker < 6 ? 20 : 1500 };
      answers.set(
        payment,
        await callTool(cluster.url, 'ledger_pay', args, { era: ERAS[worker % 2] }).catch((error) => ({ error })),
      );
    }
  };
  const workers = Promise.all(Array.from({ length: 12 }, pay));
  await until(() => answers.size > 50, 'the load to build');
  await disturb();
  const before = answers.size;
  await until(() => answers.size > before + 50, 'more calls');
  going = false;
  await workers;
  const lost = [...answers].filter(([payment, { result }]) => result?.structuredContent?.payment !== payment);
  const ran = cluster.entries().flatMap(({ payment }) => (answers.has(payment) ? [payment] : []));
  return { sent: answers.size, lost, ran };
}

describe('three nodes behind nginx', () => {
  let cluster, nodes;
  before(async () => {
    cluster = await startCluster({ callsPerMinute: 1e6 });
    ({ nodes } = cluster);
  });

  it('all answer the official client, in both eras', async () => {
    for (const era of ERAS) {
      const { call } = await connectHttp(cluster.url, { era });
      const answered = new Set();
      for (let count = 0; count < 6; count++)
        answered.add((await call('ledger_pay', { payment: era })).structuredContent.node);
      expect([...answered], era).to.have.members(['node1', 'node2', 'node3']);
    }
  });

  it('take through one node the answer to a question that another asked', async () => {
    const args = { payment: 'disputed' };
    const { result: asked } = await callTool(nodes[0].url, 'ledger_dispute', args);
    expect(asked.inputRequests.why.params.message).to.equal('Why do you dispute disputed?');
    const inputResponses = { why: { action: 'accept', content: { reason: 'Paid twice' } } };
    const round = { requestState: asked.requestState, inputResponses };
    const { result } = await callTool(nodes[1].url, 'ledger_dispute', args, { round });
    expect(result.structuredContent).to.include({ reason: 'Paid twice', node: 'node2' });
  });

  it('let the official client confirm through nginx, each round on the next node', async () => {
    const handlers = { 'elicitation/create': () => YES.confirm };
    const { call } = await connectHttp(cluster.url, { capabilities: { elicitation: { form: {} } }, handlers });
    expect((await call('ledger_refund', { payment: 'by-client' })).structuredContent).to.include({ action: 'refund' });
    expect(cluster.runsOf('by-client')).to.equal(1);
  });

  it('run the method once when one confirmation reaches all three at once', async () => {
    for (let round = 0; round < 20; round++) {
      const confirm = await askToRefund(cluster.url, `race-${round}`);
      const results = await Promise.all(nodes.map(confirm));
      expect(results.filter(({ structuredContent }) => structuredContent)).to.have.length(1);
      expect(cluster.runsOf(`race-${round}`)).to.equal(1);
    }
  });

  it("tell one node's subscriber of another node's change", async () => {
    const stream = await listenTo(nodes[2].url, [JOURNAL]);
    await callTool(nodes[0].url, 'ledger_pay', { payment: 'noticed' });
    await until(() => stream.heard().includes(JOURNAL), 'the notice');
    stream.close();
  });

  it('lose no call in a rolling restart under load', async () => {
    const { sent, lost, ran } = await underLoad(cluster, 'restart', cluster.restartNodes);
    expect(lost, cluster.printed()).to.deep.equal([]);
    expect([ran.length, new Set(ran).size]).to.deep.equal([sent, sent]);
    expect(cluster.printed().match(/Ended with \w+/g)).to.deep.equal(Array(3).fill('Ended with 0'));
  });

  it('run no call twice when one is killed under load', async () => {
    const isSlowOnNode2 = ({ node, payment }) => node === 'node2' && /^kill-(?:[6-9]|1\d)-/.test(payment);
    const { lost, ran } = await underLoad(cluster, 'kill', async () => {
      const begun = cluster.entries().filter(isSlowOnNode2).length;
      await until(() => cluster.entries().filter(isSlowOnNode2).length > begun, 'a slow call on node2');
      await nodes[1].stop('SIGKILL');
    });
    await nodes[1].start();
    expect(new Set(ran).size).to.equal(ran.length);
    expect(
      lost.filter(([payment]) => ran.includes(payment)),
      'calls cut off after they began',
    ).not.to.be.empty;
    expect(lost.length, 'at most the calls in flight').to.be.at.most(12);
  });

  it('refuse confirmations while Redis is down, go on with plain calls, and recover', async () => {
    const spent = await askToRefund(nodes[0].url, 'before');
    await spent(nodes[0]);
    const stream = await listenTo(nodes[2].url, [JOURNAL]);
    await cluster.redis.stop();
    const confirm = await askToRefund(nodes[0].url, 'during');
    for (const node of nodes) {
      expect((await confirm(node)).isError).to.equal(true);
      expect((await callTool(node.url, 'ledger_pay', { payment: 'plain' })).result.isError).not.to.equal(true);
    }
    expect([cluster.runsOf('during'), cluster.runsOf('plain')]).to.deep.equal([0, 3]);

    await cluster.redis.start();
    await until(() => cluster.printed().match(/store-recovered/g)?.length === 3, cluster.printed);
    const heard = stream.heard().length;
    expect((await confirm(nodes[1])).structuredContent).to.include({ payment: 'during' });
    await until(() => stream.heard().length > heard, 'notices to resume');
    stream.close();
    await spent(nodes[1]);
    expect(cluster.runsOf('before')).to.equal(1);
    expect(cluster.printed()).not.to.include(new URL(cluster.redis.url).password);
  });
});

describe('the tasks of three nodes', () => {
  let cluster, nodes;
  before(async () => {
    cluster = await startCluster({ callsPerMinute: 1e6 });
    ({ nodes } = cluster);
  });
  const send = async ({ url }, method, params) => {
    const { result, error } = await taskClient(url)(method, params);
    expect(error, cluster.printed()).to.equal(undefined);
    return result;
  };
  const audit = async (payment, seconds, via = cluster) =>
    (await send(via, 'tools/call', { name: 'ledger_audit', arguments: { payment, seconds } })).taskId;
  const once = (taskId, test, via = cluster) =>
    until(async () => [await send(via, 'tasks/get', { taskId })].find(test), cluster.printed, 120_000);
  const ended = (taskId, via) => once(taskId, ({ status }) => status !== 'working', via);
  const runnerOf = async (payment) => {
    const { node } = await until(() => cluster.entries().find((entry) => entry.payment === payment), 'the run');
    return [nodes.find(({ name }) => name === node), nodes.filter(({ name }) => name !== node)];
  };

  it('are reported on by every node, and cancelled by one that does not run them', async () => {
    const taskId = await audit('cancelled', 600);
    const [runner, others] = await runnerOf('cancelled');
    for (const node of nodes) {
      expect((await once(taskId, (task) => task.statusMessage, node)).statusMessage).to.include(runner.name);
    }
    await send(others[0], 'tasks/cancel', { taskId });
    expect((await ended(taskId, others[1])).status).to.equal('cancelled');
    expect(await runner.stop(), 'it waits for no method that still runs').to.equal(0);
    await runner.start();
  });

  it('reach a client without the extension through any node', async () => {
    const { call } = await connectHttp(cluster.url, { era: ERAS[1] });
    const progress = [];
    const onprogress = ({ message }) => progress.push(message);
    let result = await call('ledger_audit', { payment: 'waited', seconds: 22 }, { onprogress });
    expect(text(result)).to.include('still running');
    while (nextOf(result)) result = await call('get_result', { id: nextOf(result) });
    expect([result.structuredContent.payment, cluster.runsOf('waited')]).to.deep.equal(['waited', 1]);
    expect(progress[0]).to.include('Auditing');
  });

  it('are all completed, once, across a rolling restart', async () => {
    const tasks = new Map();
    let isRestarting = true;
    const restart = cluster.restartNodes().finally(() => (isRestarting = false));
    for (let count = 0; count < 40 || isRestarting; count++) {
      tasks.set(`rolling-${count}`, await audit(`rolling-${count}`, 2));
      if (count >= 40) await sleep(150);
    }
    await restart;
    for (const [payment, taskId] of tasks) {
      const { result } = await ended(taskId);
      expect([result?.structuredContent.payment, cluster.runsOf(payment)]).to.deep.equal([payment, 1]);
    }
  });

  it('fail with an unknown outcome when their node is killed, and do not run again', async () => {
    const taskId = await audit('killed', 600);
    const [runner, [other]] = await runnerOf('killed');
    await runner.stop('SIGKILL');
    const { status, error } = await ended(taskId, other);
    expect(status).to.equal('failed');
    expect(error.message).to.include('outcome is unknown');
    await runner.start();
    expect((await ended(await audit('afterwards', 0))).status).to.equal('completed');
    expect(cluster.runsOf('killed')).to.equal(1);
  });
});

describe('the rate limit of three nodes', () => {
  it('is one count, which a forged X-Forwarded-For does not escape', async () => {
    const cluster = await startCluster({ callsPerMinute: 20 });
    const pay = (url, address) =>
      callTool(url, 'ledger_pay', { payment: 'counted' }, { headers: { 'x-forwarded-for': address } });
    // In turn at first: in a burst, the node that reaches Redis soonest may take the whole allowance.
    const answers = [];
    for (let at = 0; at < 6; at++) answers.push(await pay(cluster.url, `192.0.2.${at}`));
    const burst = Array.from({ length: 54 }, (_, at) => pay(cluster.url, `192.0.2.${at + 6}`));
    answers.push(...(await Promise.all(burst)));
    const refusals = answers.filter(({ result }) => result.isError).map(({ result }) => text(result));
    expect([cluster.runsOf('counted'), refusals.length]).to.deep.equal([20, 40]);
    expect(refusals[0]).to.match(/rate limit is 20 in 60000 ms/);
    expect(new Set(cluster.entries().map(({ node }) => node)).size).to.be.above(1);

    const asProxy = await pay(cluster.nodes[0].url, '192.0.2.200');
    expect(asProxy.result.structuredContent, 'another caller').to.include({ node: 'node1' });
  });
});

describe("the example's own command", () => {
  it('starts everything, restarts the nodes on Enter, and stops everything', async () => {
    await (built ??= example.succeed(example.exec('npm', ['run', 'build'])));
    const port = await freePort();
    const launcher = example.start(
      '--input-type=module',
      '-e',
      `process.env.PORT = ${port}; await import('./launch/main.js')`,
    );
    // Killed outright, it could not stop its programs.
    onCleanup(() => launcher.child.kill('SIGTERM') && until(() => launcher.child.exitCode !== null, 'its exit'));
    const [url] = await until(
      () => launcher.stdout.match(/http\S+/),
      () => launcher.stderr,
    );
    launcher.child.stdin.write('\n');
    await until(
      () => launcher.stdout.includes('Restarted'),
      () => launcher.stderr,
    );
    expect((await callTool(url, 'ledger_pay', { payment: 'p' })).result.structuredContent.node).to.match(/^node/);
    launcher.child.kill('SIGINT');
    await until(() => launcher.child.exitCode === 0, 'exit code 0');
    expect(await fetch(url).catch((error) => error.cause.code)).to.equal('ECONNREFUSED');
  });
});
