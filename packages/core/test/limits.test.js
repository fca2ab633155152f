import { createServer, request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import fc from 'fast-check';
import { callerOf } from '../dist/serve/access/caller.js';
import { checkArgumentDepth, checkMessageDepth, checkParsedDepth } from '../dist/serve/limits/depth.js';
import { discardNodeBody, discardWebBody, readNodeBody, readWebBody } from '../dist/serve/limits/http-body.js';
import { resolveLimits } from '../dist/serve/limits/limits.js';
import { createRateLimit } from '../dist/serve/limits/rate.js';
import { checkResultSize } from '../dist/serve/limits/result-size.js';
import { createLineReader } from '../dist/serve/limits/stdio-lines.js';
import { withinTime } from '../dist/serve/limits/time.js';
import { createMemoryStore } from '../dist/serve/store/memory-store.js';
import { withFakeClock } from './support/fake-clock.js';
import { captureStderr } from './support/stderr.js';

const SEED = { seed: 7, numRuns: 300 };
const nest = (levels, value = 1) => (levels === 0 ? value : [nest(levels - 1, value)]);
const depthOf = (value) =>
  typeof value === 'object' && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
const awkward = fc.string({ unit: fc.constantFrom('"', '\\', '[', '{', '}', '\n', '\0', 'é', '😀', '\ud800', 'a') });
const json = fc.oneof(fc.jsonValue({ stringUnit: 'binary' }), fc.dictionary(awkward, fc.array(awkward)));

function limitBroken(run) {
  try {
    run();
  } catch (error) {
    return error.limit ?? error.name;
  }
}

describe('the limit on depth', () => {
  it('counts the arguments object as the first level', () => {
    const limits = resolveLimits({ maxDepth: 3 });
    expect(limitBroken(() => checkArgumentDepth({ a: nest(2) }, limits))).to.equal(undefined);
    expect(() => checkArgumentDepth({ a: nest(3) }, limits)).to.throw(/depth is 3 .*limits\.maxDepth/);
  });

  it('judges a message alike as text and parsed, whatever its strings hold', () => {
    const limits = resolveLimits({ maxDepth: 2 });
    const property = fc.property(json, fc.integer({ min: 30, max: 35 }), (value, levels) => {
      const message = nest(levels, value);
      const expected = depthOf(message) > 34 ? 'maxDepth' : undefined;
      expect(limitBroken(() => checkMessageDepth(JSON.stringify(message), limits))).to.equal(expected);
      expect(limitBroken(() => checkParsedDepth(message, limits))).to.equal(expected);
    });
    fc.assert(property, SEED);
  });
});

describe('the limit on a result', () => {
  it('is exact to the byte', () => {
    const property = fc.property(json, (value) => {
      const result = { value, absent: undefined, list: [undefined], at: value === null ? new Date(0) : 0 };
      const maxResultBytes = Buffer.byteLength(JSON.stringify(result));
      const broken = (less) => limitBroken(() => checkResultSize(result, { maxResultBytes: maxResultBytes - less }));
      expect([broken(0), broken(1)]).to.deep.equal([undefined, 'maxResultBytes']);
    });
    fc.assert(property, SEED);
  });

  it('refuses what has no JSON form', () => {
    const cycle = {};
    cycle.self = cycle;
    for (const result of [cycle, { count: 1n }, nest(2000)]) {
      expect(limitBroken(() => checkResultSize(result, resolveLimits()))).to.equal('UnsendableResult');
    }
  });

  it('refuses a small value that would expand without end', () => {
    let shared = ['leaf'];
    for (let level = 0; level < 80; level++) shared = [shared, shared];
    expect(limitBroken(() => checkResultSize(shared, resolveLimits()))).to.equal('maxResultBytes');
  });
});

describe('the limit on time', () => {
  it('rejects, and aborts the call with the same reason', async () => {
    let reason;
    const error = await withinTime(new Promise(() => {}), 10, (why) => (reason = why)).catch((thrown) => thrown);
    expect(error).to.equal(reason).and.to.include({ limit: 'timeoutMs' });
  });

  it('leaves alone a call that ends in time, also under a limit too long for a timer', async () => {
    for (const ms of [5000, 2 ** 40, Infinity]) expect(await withinTime(sleep(20, 'done'), ms)).to.equal('done');
  });
});

describe('the limit on rate', () => {
  const limits = resolveLimits({ rate: { calls: 2, perMs: 300 } });
  const [ann, bob] = [callerOf(undefined, '192.0.2.1'), callerOf(undefined, '192.0.2.2')];

  it('counts each caller apart, and starts again after the window', () =>
    withFakeClock(async (pass) => {
      const rate = createRateLimit(limits, createMemoryStore());
      const outcomes = [ann, ann, bob, ann].map((caller) => limitBroken(() => rate(caller)));
      expect(outcomes).to.deep.equal([undefined, undefined, undefined, 'rate']);
      await pass(299);
      expect(limitBroken(() => rate(ann))).to.equal('rate');
      await pass(1);
      expect(limitBroken(() => rate(ann))).to.equal(undefined);
    }));

  it('goes on counting by itself while the store is down', async () => {
    const rate = createRateLimit(limits, { count: () => Promise.reject(new Error('down')) });
    const outcomes = await Promise.allSettled([rate(ann), rate(ann), rate(ann)]);
    expect(outcomes.map(({ reason }) => reason?.limit)).to.deep.equal([undefined, undefined, 'rate']);
  });
});

describe('the store of one process', () => {
  it('forgets the oldest callers rather than grow', () => {
    const store = createMemoryStore(10);
    for (let caller = 0; caller < 30; caller++) void store.count(String(caller), 60_000);
    expect([store.count('29', 60_000).calls, store.count('0', 60_000).calls]).to.deep.equal([2, 1]);
  });

  it('spends an id once, and when full refuses rather than forgets', () =>
    withFakeClock(async (pass) => {
      const store = createMemoryStore(2);
      expect(['a', 'a', 'b'].map((id) => store.spend(id, 200))).to.deep.equal([true, false, true]);
      expect(() => store.spend('c', 200)).to.throw(/yet to expire/);
      await pass(200);
      expect(store.spend('c', 200)).to.equal(true);
    }));

  it('tells every listener, even if one throws', async () => {
    const store = createMemoryStore();
    const heard = [];
    store.subscribe(() => expect.fail('broken listener'));
    const stop = store.subscribe(({ kind }) => heard.push(kind));
    const lines = await captureStderr(() => {
      store.publish({ kind: 'tools_list_changed' });
      stop();
      store.publish({ kind: 'prompts_list_changed' });
    });
    expect(heard).to.deep.equal(['tools_list_changed']);
    expect(lines[0].event).to.equal('notice-failed');
  });
});

describe('lines of stdio', () => {
  async function read(text, chunkSize = 64, maxMessageBytes = 5000) {
    const seen = [];
    const reader = createLineReader(resolveLimits({ maxMessageBytes }), {
      line: (line) => seen.push(line),
      refuse: ({ id, error }) => seen.push({ id, limit: /limits\.(\w+)/.exec(error.message)[1] }),
    });
    await captureStderr(() => {
      const bytes = Buffer.from(text);
      for (let at = 0; at < bytes.length; at += chunkSize) reader.push(bytes.subarray(at, at + chunkSize));
      reader.end();
    });
    return seen;
  }
  const params = { arguments: { id: 99, method: 'inner', text: 'x'.repeat(9000) } };

  it('are the same however the bytes are cut, with CRLF, a byte order mark or no last break', async () => {
    for (const size of [1, 2, 3, 7, 1000]) {
      expect(await read('\ufeff"é😀"\r\n\r\n{"a":1}\n2', size)).to.deep.equal(['"é😀"', '{"a":1}', '2']);
    }
  });

  it('may be exactly as long as the limit', async () => {
    expect(await read('"123"\n"1234"\n', 2, 5)).to.deep.equal(['"123"']);
  });

  it('past a limit get an error with their id, in any order of members, and the next line is read', async () => {
    const members = Object.entries({ jsonrpc: '2.0', id: 'a"b', method: 'tools/call', params });
    const orders = fc.shuffledSubarray(members, { minLength: 4 });
    const property = fc.asyncProperty(orders, fc.integer({ min: 50, max: 20_000 }), async (order, size) => {
      const seen = await read(`${JSON.stringify(Object.fromEntries(order))}\n1\n`, size);
      expect(seen).to.deep.equal([{ id: 'a"b', limit: 'maxMessageBytes' }, '1']);
    });
    await fc.assert(property, { ...SEED, numRuns: 60 });
    const deep = JSON.stringify({ method: 'tools/call', params: nest(1500), id: 4 });
    expect(await read(deep)).to.deep.equal([{ id: 4, limit: 'maxDepth' }]);
  });

  it('get no answer if they are notifications or responses', async () => {
    const messages = [
      { method: 'notifications/progress', params },
      { id: 1, result: params },
    ];
    expect(await read(messages.map((message) => JSON.stringify(message)).join('\n'))).to.deep.equal([]);
  });
});

describe('an HTTP body', () => {
  const limits = resolveLimits({ maxMessageBytes: 1000 });
  const outcomes = [];
  let server, port;

  before(async () => {
    server = createServer(async (request, response) => {
      const body = await readNodeBody(request, limits).catch((error) => error);
      if (body instanceof Error) await discardNodeBody(request);
      outcomes.push(body);
      response.writeHead(body instanceof Error ? 413 : 200).end();
    });
    await new Promise((done) => server.listen(0, '127.0.0.1', done));
    ({ port } = server.address());
  });
  after(() => server.close().closeAllConnections());

  const open = (headers) => httpRequest({ host: '127.0.0.1', port, method: 'POST', headers, agent: false });
  const statusOf = (request) =>
    new Promise((resolve, reject) =>
      request.on('response', ({ statusCode }) => resolve(statusCode)).on('error', reject),
    );

  it('past the limit is answered 413 every time, never with a reset', async () => {
    const body = Buffer.alloc(8 * 2 ** 20);
    for (let round = 0; round < 5; round++) {
      expect((await fetch(`http://127.0.0.1:${port}`, { method: 'POST', body })).status).to.equal(413);
      for (const headers of [{ connection: 'close' }, { connection: 'close', 'transfer-encoding': 'chunked' }]) {
        expect(await statusOf(open(headers).end(body))).to.equal(413);
      }
    }
  });

  it('is refused by its declared length, before it is sent', async () => {
    const request = open({ 'content-length': 2 ** 30, connection: 'keep-alive' });
    request.flushHeaders();
    expect(await statusOf(request)).to.equal(413);
    request.destroy();
  });

  it('that is dropped half-way is no message', async () => {
    outcomes.length = 0;
    const request = open({ 'content-length': 100 }).on('error', () => {});
    server.once('request', () => request.destroy());
    request.write('{"half":');
    while (outcomes.length === 0) await sleep(5);
    expect(outcomes).to.deep.equal([undefined]);
  });

  it('of a web request is read up to the limit, and an endless one is let go', async () => {
    const post = (body) => new Request('http://localhost', { method: 'POST', body, duplex: 'half' });
    expect(await readWebBody(post('é'.repeat(500)), limits)).to.have.length(500);
    let cancel;
    const cancelled = new Promise((resolve) => (cancel = resolve));
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(2 ** 16)), cancel });
    const request = post(endless);
    expect(await readWebBody(request, limits).catch((error) => error.limit)).to.equal('maxMessageBytes');
    await discardWebBody(request, limits);
    await cancelled;
  });
});
