import type { Registry } from '../call/registry.js';
import type { AppHooks, AppOptions, ServedApp } from './contract.js';

export type * from './contract.js';

export function createApp(_registry: Registry, _options: AppOptions, _hooks: AppHooks = {}): ServedApp {
  throw new Error('Serving is not written yet.');
}
