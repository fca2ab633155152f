import { expect } from 'chai';
import { callerOf } from '../dist/serve/access/caller.js';
import { logFailure } from '../dist/serve/telemetry/failure-log.js';
import { captureStderr } from './support/stderr.js';

describe('the failure log', () => {
  const logged = (failure) => captureStderr(() => logFailure({ event: 'call-failed', ...failure }));

  it('writes one line with the reference, the stack and the causes', async () => {
    let reference;
    const error = new Error('first\nsecond', { cause: Object.assign(new RangeError('inner'), { code: 'E_INNER' }) });
    const lines = await captureStderr(() => (reference = logFailure({ event: 'call-failed', name: 'a\nb', error })));
    expect(lines).to.have.length(1);
    expect(lines[0]).to.include({ level: 'error', event: 'call-failed', name: 'a\nb', reference });
    expect(lines[0].error.stack).to.include('failure-log.test.js');
    expect(lines[0].error.cause).to.include({ type: 'RangeError', message: 'inner', code: 'E_INNER' });
  });

  it("leaves out the caller's token, other credentials, and an error's own properties", async () => {
    const caller = callerOf({ token: 'opaque-secret', clientId: 'app', scopes: [] });
    const message = 'opaque-secret, Bearer sk-secret-1, eyJhbGciOiJub25lIn0.secret.x, postgres://app:p@secret@db/shop';
    const error = Object.assign(new Error(message), { parameters: ['secret argument'] });
    const [line] = await logged({ caller, error });
    expect(JSON.stringify(line)).not.to.include('secret');
    expect(line.error.message).to.include('postgres://app:[redacted]@db/shop');
  });

  for (const [text, kept] of Object.entries({
    'Cannot reach db://app:plum/pear@77@store.example/main': 'Cannot reach db://app:[redacted]@store.example/main',
    'redis://:plum@cache': 'redis://:[redacted]@cache',
    'host=db PASSWORD=plum user=app': 'host=db PASSWORD=[redacted] user=app',
    "password = 'plum pear' failed": 'password = [redacted] failed',
    '{"password":"plum \\" pear","user":"app"}': '{"password":[redacted],"user":"app"}',
    'authorization: Basic YXBwOnBsdW0=': 'authorization: Basic [redacted]',
    'Basic validation failed at https://shop.example:8443/a': 'Basic validation failed at https://shop.example:8443/a',
  })) {
    it(`writes ${kept}`, async () => {
      const [{ error }] = await logged({ error: new Error(text) });
      expect(error.message).to.equal(kept);
      expect(error.stack).not.to.include('plum');
    });
  }

  it('keeps the message of an error whose name throws when it is read', async () => {
    const error = Object.defineProperty(new Error('outer'), 'name', { get: () => expect.fail('inner') });
    expect((await logged({ error }))[0].error).to.include({ message: 'outer' });
  });

  it('takes anything that can be thrown, and keeps the line short', async () => {
    const circular = new Error('x'.repeat(2 ** 22));
    circular.cause = circular;
    const unreadable = new Proxy({}, { get: () => expect.fail('read') });
    for (const error of [undefined, null, 1n, Symbol('s'), Object.create(null), circular, unreadable]) {
      const [line] = await logged({ error });
      expect(line.error.message).to.be.a('string');
      expect(JSON.stringify(line).length).to.be.below(100_000);
    }
  });
});
