import { arity, cannotConstruct } from '../../api/construction.js';
import { lineage } from '../../api/decorators/records.js';
import { requireMembers } from '../../api/errors/private-member.js';
import { exported, type MakeRuntime } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';
import { metadataOf } from '../../api/reflection.js';

interface ServiceRecord {
  id?: unknown;
  type?: unknown;
  factory?: unknown;
  value?: unknown;
}

/** What typedi 0.8 to 0.10 have in common. `handlers` and `services` are private. */
interface Container {
  handlers: { object: unknown; index?: number }[];
  get(id: unknown): object;
  getMany(id: unknown): object[];
  of(id?: undefined): { services: ServiceRecord[]; filterServices?: unknown };
}

const parameterTypes = (target: Class): unknown[] | undefined => metadataOf('design:paramtypes', target);

/** The class, among this one and those it needs, whose constructor typedi would hand its own container, silently. */
function findWithoutMetadata(target: Class, services: ServiceRecord[]): Class | undefined {
  const queue = new Set([target]);
  for (const each of queue) {
    const record = services.find(({ id, type }) => id === each || type === each);
    if (record?.factory || (typeof record?.value === 'object' && record.value)) continue;
    const needed = parameterTypes(each);
    if (!needed && arity(each) > 0) return each;
    for (const type of needed ?? []) if (services.some((service) => service.type === type)) queue.add(type as Class);
  }
  return undefined;
}

/** `get` gives the first of the services that share an id, so one of several is picked by its place among them. */
function getterOf(container: Container, record: ServiceRecord): () => object {
  return () => {
    const sharing = container.of().services.filter(({ id }) => id === record.id);
    const place = sharing.indexOf(record);
    return place > 0 ? container.getMany(record.id)[place]! : container.get(record.id);
  };
}

function providerOf(container: Container, target: Class): (() => object) | undefined {
  const { services, filterServices } = container.of();
  const members = { services: Array.isArray(services), handlers: Array.isArray(container.handlers) };
  requireMembers('typedi', members, 'Or give the "resolve" option, as in (type) => Container.get(type).');
  const record = services.find(({ id }) => id === target) ?? services.find(({ type }) => type === target);
  const isInjected = container.handlers.some(({ object }) =>
    lineage(target).some((each) => object === each || object === each.prototype),
  );
  // typedi 0.8, known by this method, also makes classes that were never registered.
  const makesAny = filterServices !== undefined && (isInjected || Boolean(parameterTypes(target)?.length));
  if (!record && !makesAny) {
    if (!isInjected) return undefined;
    throw cannotConstruct("It uses @Inject, but is not in typedi's container.", 'Mark it with @Service()');
  }
  const bare = findWithoutMetadata(target, services);
  if (bare) {
    throw cannotConstruct(
      `${bare.name} has no decorator metadata, so typedi would pass its constructor the container in place of its dependencies.`,
      'Compile with "emitDecoratorMetadata" and import "reflect-metadata" first',
      'missing-decorator-metadata',
    );
  }
  return record ? getterOf(container, record) : () => container.get(target);
}

export default ((libraries) => {
  const container = exported<Container>(libraries['typedi'], 'Container');
  return { container: (type) => container && providerOf(container, type) };
}) satisfies MakeRuntime;
