import { expect } from 'chai';
import { addressOf, callerOf, LOCAL_CALLER } from '../dist/serve/access/caller.js';
import { createHostCheck, createOriginCheck, warnIfPublic } from '../dist/serve/access/hosts.js';
import { accessTo, entriesFor } from '../dist/serve/access/visibility.js';
import { captureStderr } from './support/stderr.js';

function expectVerdicts(check, allowed, refused) {
  expect([...allowed, ...refused].filter((each) => check(each))).to.deep.equal(allowed);
}

describe('the Host check', () => {
  it('takes only loopback names by default', () => {
    expectVerdicts(
      createHostCheck(),
      ['localhost', 'LocalHost:3000', '127.0.0.1:80', '[::1]:3000', 'localhost.'],
      [
        '',
        'a.example',
        'localhost.a.example',
        '127.0.0.1.a.example',
        'a.example@localhost',
        'localhost:1@a',
        'localhost/x',
      ],
    );
  });

  it('adds the names given, however they are written', () => {
    expectVerdicts(
      createHostCheck([
        'MCP.example',
        '*.wild.example',
        'one.example:8443',
        'https://url.example/',
        'bücher.example',
        'fd00::1',
      ]),
      [
        'localhost',
        'mcp.example:1',
        'a.b.wild.example',
        'one.example:8443',
        'url.example',
        'xn--bcher-kva.example',
        '[fd00::1]:80',
      ],
      ['a.mcp.example', 'wild.example', 'awild.example', 'one.example', 'one.example:1'],
    );
    expect(createHostCheck(['*'])('any.example')).to.equal(true);
  });

  it('does not start with an entry that could never match', () => {
    for (const entry of ['', 'a.example/mcp', 'a.example, b.example', '*example.com', 'a.*.example']) {
      expect(() => createHostCheck([entry]), entry).to.throw(/allowedHosts[^]*invalid-host/);
    }
  });
});

describe('the Origin check', () => {
  it('takes only loopback pages by default', () => {
    const allowed = ['http://localhost:5173', 'https://127.0.0.1'];
    expectVerdicts(createOriginCheck(), allowed, [
      'null',
      'localhost',
      'https://a.example',
      'http://localhost.a.example',
    ]);
  });

  it("with a list, compares scheme and port where given, and keeps only the server's own loopback page", () => {
    const check = createOriginCheck(['https://app.example/', 'any.example', 'https://*.wild.example:443']);
    expectVerdicts(
      (origin) => check(origin, 'localhost:3000'),
      ['https://app.example', 'http://any.example:81', 'https://a.wild.example', 'http://localhost:3000'],
      ['http://app.example', 'https://app.example:8443', 'https://app.example.b.example', 'http://localhost:5173'],
    );
  });
});

describe('listening publicly', () => {
  const warnings = async (...args) =>
    (await captureStderr(() => warnIfPublic(...args))).join().match(/(?<=\[)[a-z-]+/g);

  it('warns of what is missing, and on loopback of nothing', async () => {
    expect(await warnings('0.0.0.0', {})).to.deep.equal(['public-without-auth', 'no-allowed-hosts']);
    expect(await warnings('::', { auth: {}, allowedHosts: [] })).to.equal(null);
    expect(await warnings('::1', {})).to.equal(null);
  });
});

describe("a caller's address", () => {
  it('comes from as many proxies as are trusted, and no further', () => {
    const seen = [0, 1, 2, 9].map((proxies) => addressOf('10.0.0.1', '192.0.2.9, 192.0.2.1 ,10.0.0.2', proxies));
    expect(seen).to.deep.equal(['10.0.0.1', '10.0.0.2', '192.0.2.1', '192.0.2.9']);
  });

  it('has one spelling, and is never other text', () => {
    const seen = ['192.0.2.1:5000', '::FFFF:192.0.2.1', '[2001:DB8::1]:80', 'unknown', ''].map((header) =>
      addressOf('::ffff:10.0.0.1', header, 1),
    );
    expect(seen).to.deep.equal(['192.0.2.1', '192.0.2.1', '2001:db8::1', '10.0.0.1', '10.0.0.1']);
  });
});

describe('what a caller may use', () => {
  const entries = [
    { kind: 'tool', name: 'open' },
    { kind: 'tool', name: 'pay', scopes: ['read', 'pay'] },
  ];
  const holding = (scopes) => callerOf({ token: 'token', scopes });
  const listed = async (caller, visible) => (await entriesFor(entries, caller, {}, visible)).map(({ name }) => name);

  it('takes every scope of the entry, unless the caller started the process', async () => {
    const callers = [callerOf(), holding(['pay']), holding('read pay'), holding(['pay', 'read']), LOCAL_CALLER];
    const counts = await Promise.all(callers.map(async (caller) => (await listed(caller)).length));
    expect(counts).to.deep.equal([1, 1, 1, 2, 2]);
  });

  it('is hidden, not challenged, where visible says no', async () => {
    expect(await accessTo(entries[1], callerOf(), {}, () => true)).to.equal('needs-scopes');
    expect(await accessTo(entries[1], callerOf(), {}, async () => false)).to.equal('hidden');
    expect(await listed(LOCAL_CALLER, ({ name }) => name === 'pay')).to.deep.equal(['pay']);
  });

  it('is nothing where visible throws or gives no answer', async () => {
    const log = await captureStderr(async () => {
      expect(await listed(LOCAL_CALLER, ({ name }) => (name === 'pay' ? undefined : expect.fail()))).to.deep.equal([]);
    });
    expect(log.map(({ event, name }) => [event, name])).to.deep.equal([['visible-failed', 'open']]);
  });
});
