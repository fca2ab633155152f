import { requireMembers } from '../../api/errors/private-member.js';
import { exported, type MakeRuntime } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';
import { hasFunctions } from '../../api/reflection.js';

interface Registration {
  provider: { useClass?: unknown; useValue?: unknown };
}

interface Container {
  isRegistered(token: unknown): boolean;
  resolve(token: unknown): object;
  resolveAll(token: unknown): object[];
  /** Private. */
  _registry: { entries(): Iterable<[token: unknown, registrations: Registration[]]> };
}

/** A class that is registered under a token must come by that token, or a singleton would be made a second time. */
function byToken(container: Container, type: Class): (() => object) | undefined {
  const isOwn = ({ provider: { useClass, useValue } }: Registration): boolean =>
    useClass === type || useValue?.constructor === type;
  for (const [token, registrations] of container._registry.entries()) {
    const place = registrations.findLastIndex(isOwn);
    if (place < 0) continue;
    // `resolve` gives the last of those that share a token.
    return () => (place === registrations.length - 1 ? container.resolve(token) : container.resolveAll(token)[place]!);
  }
  return undefined;
}

export default ((libraries) => ({
  container(type) {
    const container = exported<Container>(libraries['tsyringe'], 'container');
    if (!container) return undefined;
    if (container.isRegistered(type)) return () => container.resolve(type);
    // The classes that `@injectable` marks. It is private too.
    const marked = exported<Map<Class, unknown>>(libraries['tsyringeContainer'], 'typeInfo');
    const members = { typeInfo: marked, _registry: hasFunctions(container._registry, 'entries') };
    requireMembers('tsyringe', members, 'Or give the "resolve" option, as in (type) => container.resolve(type).');
    return byToken(container, type) ?? (marked!.has(type) ? () => container.resolve(type) : undefined);
  },
})) satisfies MakeRuntime;
