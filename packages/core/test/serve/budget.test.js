import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import fc from 'fast-check';
import { callerOf, LOCAL_CALLER } from '../../dist/serve/access/caller.js';
import { createBudget } from '../../dist/serve/limits/budget.js';
import { resolveLimits } from '../../dist/serve/limits/limits.js';
import { messageCost } from '../../dist/serve/limits/message-cost.js';
import { withFakeClock } from '../support/fake-clock.js';

const [ann, bob, cy] = ['192.0.2.1', '192.0.2.2', '192.0.2.3'].map((address) => callerOf(undefined, address));
const budgetOf = () => createBudget(resolveLimits({ maxCalls: 4, maxHeldBytes: 1000 }));
const bytes = (count) => ({ calls: 0, bytes: count });

describe('the budget', () => {
  it('gives a caller half, and the owner of the process all', () => {
    const budget = budgetOf();
    expect([501, 500, 1].map((count) => Boolean(budget.tryTake(ann, bytes(count))))).to.deep.equal([
      false,
      true,
      false,
    ]);
    expect([bob, cy].map((caller) => Boolean(budget.tryTake(caller, bytes(500))))).to.deep.equal([true, false]);
    expect(budgetOf().tryTake(LOCAL_CALLER, { calls: 4, bytes: 1000 })).to.include({ calls: 4, bytes: 1000 });
  });

  it('lets work in when room is freed, and refuses it after a second in which none was let in', () =>
    withFakeClock(async (pass) => {
      const budget = budgetOf();
      const first = budget.tryTake(ann, bytes(500));
      const outcomes = [];
      for (const hold of [budget.open(ann), budget.open(ann)]) {
        budget.grow(hold, bytes(400)).then(
          () => outcomes.push('in'),
          ({ limit }) => outcomes.push(limit),
        );
      }
      first.release();
      await pass(1000);
      await pass(999);
      expect(outcomes).to.deep.equal(['in']);
      await pass(1);
      expect(outcomes).to.deep.equal(['in', 'maxHeldBytes']);
    }));

  it('gives no room to work whose caller has gone while it waited', () =>
    withFakeClock(async (pass) => {
      const budget = budgetOf();
      const first = budget.tryTake(ann, bytes(500));
      let hangUp;
      const waiting = budget.grow(budget.open(ann), bytes(400), (listener) => (hangUp = listener));
      hangUp();
      first.release();
      expect(await waiting.catch((error) => error.name)).to.equal('LimitExceeded');
      await pass(1000);
      expect(budget.held.bytes).to.equal(0);
    }));

  it('refuses at once what could never fit', () => {
    const budget = budgetOf();
    expect(() => budget.grow(budget.open(ann), bytes(501))).to.throw(/limit is 500.*limits\.maxHeldBytes/);
  });

  it("pushes out a caller's own oldest kept thing, and nothing in vain", () => {
    const budget = budgetOf();
    const dropped = [];
    const keep = (caller, name, size) => budget.keep(caller, size, () => dropped.push(name));
    keep(bob, 'other', 200);
    for (const name of ['first', 'second', 'third']) keep(ann, name, 200);
    expect(keep(ann, 'huge', 501)).to.equal(undefined);
    expect(dropped).to.deep.equal(['first']);
  });

  it('is never passed and ends empty, whatever is taken, kept and released', () => {
    const step = fc.record({
      action: fc.constantFrom('take', 'keep', 'release'),
      caller: fc.constantFrom(ann, bob, cy),
      size: fc.nat(600),
    });
    const property = fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      const budget = budgetOf();
      const holds = [];
      for (const { action, caller, size } of steps) {
        if (action === 'take') holds.push(budget.tryTake(caller, { calls: 1, bytes: size }));
        else if (action === 'keep') holds.push(budget.keep(caller, size, () => {}));
        else holds[size % holds.length]?.release();
        const live = holds.filter((hold) => hold && !hold.isOver);
        expect(budget.held.bytes).to.equal(live.reduce((sum, hold) => sum + hold.bytes, 0));
        expect(budget.held.bytes <= 1000 && budget.held.calls <= 4).to.equal(true);
        expect(live.every(({ account }) => account.bytes <= 500 && account.calls <= 2)).to.equal(true);
      }
      for (const hold of holds) hold?.release();
      expect(budget.held).to.include({ calls: 0, bytes: 0, holds: 0 });
    });
    fc.assert(property, { seed: 14, numRuns: 200 });
  });

  it('counts empty objects far above their length, also as JSON in a string, and prose near its length', () => {
    const objects = Array.from({ length: 10_000 }, () => ({}));
    const [dense, packed, prose] = [objects, JSON.stringify(objects), 'So: {}, '.repeat(4000)].map((value) => {
      const text = JSON.stringify({ value });
      return messageCost(text) / text.length;
    });
    expect(Math.min(dense, packed)).to.be.above(20);
    expect(prose).to.be.below(3);
  });

  it('is a quarter of the heap that the flag gives, on any release of Node', () => {
    const limits = new URL('../../dist/serve/limits/limits.js', import.meta.url);
    const script = `import('${limits.href}').then(({ resolveLimits }) => console.log(String(resolveLimits().maxHeldBytes)))`;
    const env = { NODE_OPTIONS: '--max-old-space-size=512' };
    const printed = execFileSync(process.execPath, ['--max_old_space_size=256', '-e', script], { env });
    expect(Number(printed)).to.equal(64 * 2 ** 20);
  });
});
