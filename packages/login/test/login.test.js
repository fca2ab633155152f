import { login } from '@class2mcp/login';
import { expect } from 'chai';
import fc from 'fast-check';
import { cookieAfter } from '../dist/cookies.js';
import { accountFields, inputsFor } from '../dist/page/fields.js';
import { signInPage } from '../dist/page/pages.js';
import { createSeal } from '../dist/seal.js';
import { maskedResponse } from '../dist/secrets.js';

const RUNS = { seed: 17, numRuns: 100 };

describe('login()', () => {
  const good = { url: 'https://api.example.com/mcp/', signIn() {} };

  it('makes its URL the issuer and the resource', () => {
    expect(login(good)).to.include({ issuer: 'https://api.example.com/mcp', resource: 'https://api.example.com/mcp' });
  });

  it('names the option that is wrong, and quotes no value', () => {
    const wrong = {
      url: [undefined, '/mcp', 'http://api.example.com/mcp', 'https://a:hush@b.example', 'https://b.example/?hush'],
      secret: ['hush', '', 5],
      fields: [[], 'email', ['a', 'a'], ['_ticket'], ['a"b']],
      check: ['me', 'https://b.example/hush'],
      signIn: [undefined],
      refresh: ['/hush'],
      refesh: [() => {}],
    };
    for (const [key, values] of Object.entries(wrong)) {
      for (const value of values) {
        expect(() => login({ ...good, [key]: value }), key)
          .to.throw(new RegExp(`login\\({ ${key} }\\)[^]*invalid-login`))
          .that.satisfies(({ message }) => !message.includes('hush'));
      }
    }
  });
});

describe('a sealed value', () => {
  it('opens only whole, with its secret, issuer and purpose', () => {
    const seal = createSeal('one', 'https://a.example');
    const others = [createSeal('two', 'https://a.example'), createSeal('one', 'https://b.example')];
    const holds = (value, cut) => {
      const text = seal.close('form', { value });
      expect(seal.open('form', text)).to.deep.equal({ value });
      const misused = [seal.open('client', text), seal.open('form', text.slice(0, cut % text.length))];
      expect([...misused, ...others.map((other) => other.open('form', text))]).to.deep.equal(Array(4).fill(undefined));
    };
    fc.assert(fc.property(fc.string({ unit: 'binary' }), fc.nat(), holds), RUNS);
  });
});

describe('the cookies after a response', () => {
  it('are those sent, with what it set and without what it expired', () => {
    const set = [
      'a=x=y; Path=/',
      'b=; Max-Age=0',
      'c=3; Expires=Thu, 01 Jan 1970 00:00:00 GMT',
      'e=5; max-age=9',
      'junk',
    ];
    expect(cookieAfter('a=1; b=2;c=3; d=4', set)).to.equal('a=x=y; d=4; e=5');
  });
});

describe('a result', () => {
  it("loses a session's id in each form, and keeps the values that are no secret", () => {
    const headers = {
      cookie: 'connect.sid=s%3A0123456789.abcdef; user=somebody@example.com',
      'x-tenant': 'the-northern-office',
    };
    const body = Buffer.from('s%3A0123456789.abcdef s:0123456789.abcdef somebody@example.com the-northern-office é');
    const signIn = { subject: 'somebody@example.com', credential: { headers, state: 'somebody@example.com' } };
    expect(String(maskedResponse({ headers: {}, body }, signIn).body)).to.equal(
      '[redacted] [redacted] somebody@example.com the-northern-office é',
    );
  });

  it("loses a credential whose name does not suggest a secret, also in PHP's JSON", () => {
    const body = Buffer.from(String.raw`{"id":"0123456789\/abcdef"}`);
    for (const headers of [{ cookie: 'qid=0123456789%2Fabcdef' }, { 'x-access': '0123456789/abcdef' }]) {
      const masked = maskedResponse({ headers: {}, body }, { subject: 'ann', credential: { headers } });
      expect(String(masked.body)).to.equal('{"id":"[redacted]"}');
    }
  });
});

describe('the account that guesses are counted for', () => {
  it('is named by no field that a guesser could change freely', () => {
    expect(accountFields(['email', 'password', 'remember'])).to.deep.equal(['email']);
    expect(accountFields(['firma', 'name', 'kennwort'])).to.deep.equal(['firma', 'name']);
    expect(accountFields(['password', 'otp', 'username'])).to.deep.equal(['username']);
    expect(accountFields(['apiKey'])).to.deep.equal(['apiKey']);
  });
});

describe('the page', () => {
  it("has the same markup whatever a client's name or a typed value holds", () => {
    const consent = {
      application: 'A',
      action: '/',
      fields: ['email', 'password'],
      destination: new URL('app:x'),
      scopes: [],
    };
    const marksOf = (text) =>
      signInPage(
        { ...consent, clientName: `n${text}` },
        { ticket: 't', values: { email: `e${text}` } },
      ).body.replaceAll(/[^<>"']/g, '');
    const texts = fc.string({ unit: fc.constantFrom('<', '>', '"', "'", '&', 'a', ' ', '\u202E') });
    fc.assert(
      fc.property(texts, (text) => marksOf(text) === marksOf('')),
      RUNS,
    );
  });

  it('masks each secret, never writes one back, and tells a password manager what is what', () => {
    const kindsOf = (...fields) =>
      inputsFor(fields, Object.fromEntries(fields.map((field) => [field, 'typed']))).map(({ markup }) =>
        /type="(\w+)" value="(\w*)"\s+autocomplete="([\w-]+)"/.exec(markup).slice(1).filter(Boolean).join(' '),
      );
    const usual = ['text typed username', 'password current-password'];
    expect(kindsOf('user[email]', 'user[password]')).to.deep.equal(usual);
    expect(kindsOf('passportNumber', 'kennwort')).to.deep.equal(usual);
    expect(kindsOf('tenant', 'name', 'pin', 'otp')).to.deep.equal(['text typed off', ...usual, 'text one-time-code']);
    expect(kindsOf('apiKey')).to.deep.equal(['password current-password']);
  });
});
