import type { Class } from '@class2mcp/core';
import { getHttpMethod, getPath } from '@foal/core';

/** The routes that a class's methods have, with paths below the class's own. */
export function actionsOf(owner: Class): { method: string; verb: string; path: string }[] {
  const names = new Set<string>();
  for (let holder = owner.prototype; holder; holder = Object.getPrototypeOf(holder)) {
    for (const name of Object.getOwnPropertyNames(holder)) names.add(name);
  }
  return [...names].flatMap((method) => {
    const verb = getHttpMethod(owner as never, method);
    return verb ? { method, verb, path: getPath(owner as never, method) || '/' } : [];
  });
}
