import type { Class } from '@class2mcp/core';
import { registryOf, type Rule } from '@class2mcp/core/internal/describe';
import { loadedModules } from '../loaded-modules.js';

const ENTRY_FILE = /[\\/]class-validator[\\/](cjs[\\/])?index\.js$/;

// A bundle hides its copy, whose rules are in the registry that all recent copies share.
const registries = loadedModules(ENTRY_FILE, (libraries) => [...libraries, undefined].map(registryOf));

const found = new WeakMap<Class, Rule[]>();

/** The rules that `validate` runs on a property when it is given no groups, inherited ones too. */
export function rulesOf(owner: Class, property: string): Rule[] {
  if (!found.has(owner)) {
    let rules: Rule[] = [];
    for (const registry of registries()) if (rules.length === 0) rules = registry?.rulesOf(owner) ?? [];
    found.set(owner, rules);
  }
  return found.get(owner)!.filter((rule) => rule.property === property);
}
