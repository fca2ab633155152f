import type { Class } from '@class2mcp/core';
import { registryOf, type Rule } from '@class2mcp/core/internal/describe';
import { loadedModules } from '../loaded-modules.js';

const ENTRY_FILE = /[\\/]class-validator[\\/](cjs[\\/])?index\.js$/;

const found = new WeakMap<Class, Rule[]>();

/** The rules that `validate` runs on a property when it is given no groups, inherited ones too. */
export function rulesOf(owner: Class, property: string): Rule[] {
  if (!found.has(owner)) {
    // A bundle hides its copy, whose rules are in the registry that all recent copies share.
    const each = [...loadedModules(ENTRY_FILE), undefined].map((library) => registryOf(library)?.rulesOf(owner));
    found.set(owner, each.find((rules) => rules?.length) ?? []);
  }
  return found.get(owner)!.filter((rule) => rule.property === property);
}
