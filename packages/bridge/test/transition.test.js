import { expect } from 'chai';
import fc from 'fast-check';
import { backoff, isUp, NEWBORN, transition } from '../dist/connection/transition.js';

const SEEDED = { seed: 7, numRuns: 1000 };
const ARROWS = {
  initializing: { connected: ['healthy'], 'attempt-failed': ['reconnecting'] },
  healthy: { 'heartbeat-passed': ['healthy'], 'heartbeat-failed': ['warning'], lost: ['reconnecting'] },
  warning: { 'heartbeat-passed': ['healthy'], 'heartbeat-failed': ['warning', 'reconnecting'], lost: ['reconnecting'] },
  reconnecting: { connected: ['healthy'], 'attempt-failed': ['reconnecting', 'unreachable'] },
  unreachable: { connected: ['healthy'], 'attempt-failed': ['unreachable'] },
  disconnecting: { closed: ['disconnected'] },
  disconnected: {},
};

const event = fc.oneof(
  {
    weight: 30,
    arbitrary: fc.constantFrom('connected', 'attempt-failed', 'heartbeat-passed', 'heartbeat-failed', 'lost'),
  },
  { weight: 1, arbitrary: fc.constantFrom('disconnect', 'closed') },
);
const rules = fc.record({ failureThreshold: fc.integer({ min: 1, max: 4 }), maxReconnects: fc.nat(4) });

/** Checks `holds` on every step of random lives. */
function everyStep(holds) {
  const property = fc.property(fc.array(event, { maxLength: 60, size: 'max' }), rules, (events, limits) => {
    let before = Object.freeze(NEWBORN);
    for (const what of events) {
      const after = Object.freeze(transition(before, what, limits));
      holds(before, what, after, limits);
      before = after;
    }
  });
  fc.assert(property, SEEDED);
}

describe("a service's life cycle", () => {
  it('moves only along the arrows of its table, and takes each of them', () => {
    const taken = new Set();
    everyStep((before, what, after) => {
      const leaves = what === 'disconnect' && !before.status.startsWith('disconnect');
      const allowed = leaves ? ['disconnecting'] : ARROWS[before.status][what];
      if (!allowed) return expect(after).to.equal(before);
      taken.add(`${before.status} ${what} ${after.status}`);
      return expect(allowed).to.include(after.status);
    });
    const arrows = Object.values(ARROWS).flatMap((from) => Object.values(from).flat());
    expect(taken.size).to.equal(arrows.length + 5);
  });

  it('gives up on a connection, and on quick retries, exactly at their thresholds', () => {
    everyStep((before, what, after, { failureThreshold, maxReconnects }) => {
      if (before.status === 'warning' && what === 'heartbeat-failed') {
        expect(after.status === 'reconnecting').to.equal(before.consecutiveFailures + 1 >= failureThreshold);
      }
      if (before.status === 'reconnecting' && what === 'attempt-failed') {
        expect(after.status === 'unreachable').to.equal(before.reconnectAttempts + 1 >= maxReconnects);
      }
    });
  });

  it('forgets its attempts after a good heartbeat, and at no other time', () => {
    everyStep((before, what, after) => {
      if (what === 'heartbeat-passed' && isUp(before.status)) expect(after.reconnectAttempts).to.equal(0);
      else expect(after.reconnectAttempts).to.be.at.least(before.reconnectAttempts);
      expect(after.consecutiveFailures * after.consecutiveSuccesses).to.equal(0);
    });
  });

  it('doubles its wait up to the ceiling, less a jitter of a quarter at most', () => {
    const limits = { backoffMs: 1000, maxBackoffMs: 60_000 };
    expect([0, 1, 2, 6, 5000].map((attempts) => backoff(attempts, limits, 0))).to.eql([
      1000, 2000, 4000, 60_000, 60_000,
    ]);
    expect(backoff(2, limits, 1)).to.equal(3000);
  });
});
