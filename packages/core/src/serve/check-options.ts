import type { ServeOptions } from '../api/options/options.js';
import { createGate } from './access/gate.js';
import { resolveLimits } from './limits/limits.js';
import { createStateSeal } from './questions/state.js';

/** Throws what the start of a server would for these options, and starts nothing. */
export function checkServeOptions(options: ServeOptions): void {
  resolveLimits(options.limits);
  createStateSeal(options.stateKey);
  createGate(options, () => []);
}
