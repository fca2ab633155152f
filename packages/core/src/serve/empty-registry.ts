import type { Registry } from '../call/registry.js';

export function emptyRegistry(): Registry {
  return { tools: new Map(), prompts: new Map(), resources: new Map(), findResource: () => undefined };
}
