import type { CallOptions } from '../api/options/options.js';
import { lineage } from '../api/decorators/records.js';
import { messageOf, ProjectError } from '../api/errors/problem.js';
import type { OpenCatalog } from '../catalog/catalog.js';
import type { Awaitable, Class } from '../api/json.js';
import { remember } from '../schema/checker.js';
import { andThen } from './awaitable.js';
import type { CallContext } from '../api/context.js';
import { exported } from '../integrations/class-transformer/rules.js';

interface ServiceRecord {
  id?: unknown;
  type?: unknown;
  factory?: unknown;
  value?: unknown;
}

/** What typedi 0.8 to 0.10 have in common. */
interface Container {
  handlers: { object: unknown; index?: number }[];
  get(id: unknown): object;
  of(id?: undefined): { services: ServiceRecord[]; filterServices?: unknown };
}

export interface Instances {
  /** The object to call a method of the catalog's class `index` on. */
  get(index: number, context: CallContext): Awaitable<object>;
  /** Makes the instance now, unless it is `resolve`'s to make. Throws a `ProjectError`. */
  check(index: number): void;
}

const SUPPLY = 'pass an instance in "services", or give the "resolve" option.';

/** How many arguments the constructor needs. A class that has none of its own has that of its base. */
function arity(target: Class): number {
  for (const each of lineage(target)) {
    const source = Function.prototype.toString.call(each);
    // Such as EventEmitter, whose parameter is optional.
    if (each !== target && !source.startsWith('class')) return 0;
    if (each.length > 0) return each.length;
    if (/\bconstructor\s*\(/.test(source) && !source.includes('super(...arguments)')) return 0;
  }
  return 0;
}

const parameterTypes = (target: Class): unknown[] | undefined =>
  (Reflect as { getMetadata?(key: string, target: object): unknown[] | undefined }).getMetadata?.(
    'design:paramtypes',
    target,
  );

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

export function createInstances(catalog: OpenCatalog, { services = [], resolve }: CallOptions): Instances {
  const container = exported<Container>(catalog.libraries.typedi, 'Container');
  const given = new Map<unknown, object>();
  for (const service of services) if (typeof service !== 'function') given.set(service.constructor, service);
  const providers = new Map<number, () => object>();

  const problem = (index: number, code: string, message: string, fix: string, cause?: unknown): ProjectError => {
    const [subject, location] = [catalog.data.classes[index]!.name, catalog.locations?.classes[index]];
    return new ProjectError({ code, message, fix, subject, location }, { cause });
  };

  const fromContainer = (index: number, target: Class): (() => object) | undefined => {
    if (!container) return undefined;
    const scope = container.of();
    const record = scope.services.find(({ id }) => id === target) ?? scope.services.find(({ type }) => type === target);
    const isInjected = container.handlers.some(({ object }) =>
      lineage(target).some((each) => object === each || object === each.prototype),
    );
    // typedi 0.8, known by this method, also makes classes that were never registered.
    const makesAny = scope.filterServices !== undefined && (isInjected || Boolean(parameterTypes(target)?.length));
    if (!record && !makesAny) {
      if (!isInjected) return undefined;
      const message = "It uses @Inject, but is not in typedi's container.";
      throw problem(index, 'cannot-construct', message, `Mark it with @Service(), ${SUPPLY}`);
    }
    const bare = findWithoutMetadata(target, scope.services);
    if (bare) {
      throw problem(
        index,
        'missing-decorator-metadata',
        `${bare.name} has no decorator metadata, so typedi would pass its constructor the container in place of its dependencies.`,
        `Compile with "emitDecoratorMetadata" and import "reflect-metadata" first, ${SUPPLY}`,
      );
    }
    const id = record?.id ?? target;
    return () => container.get(id);
  };

  const providerOf = (index: number): (() => object) =>
    remember(providers, index, () => {
      const target = catalog.classes[index]!;
      const provider = fromContainer(index, target);
      if (provider) return provider;
      if (arity(target) > 0 && !catalog.data.classes[index]!.optionalArguments) {
        const message = 'Its constructor takes arguments, and nothing supplies them.';
        throw problem(index, 'cannot-construct', message, `Mark it with typedi's @Service(), ${SUPPLY}`);
      }
      let instance: object | undefined;
      return () => (instance ??= Reflect.construct(target, []) as object);
    });

  return {
    get(index, context) {
      const target = catalog.classes[index]!;
      if (given.has(target)) return given.get(target)!;
      if (!resolve) return providerOf(index)();
      const resolved = resolve(target as Parameters<typeof resolve>[0], context) as Awaitable<object | undefined>;
      return andThen(resolved, (instance) => instance ?? providerOf(index)());
    },
    check(index) {
      if (resolve || given.has(catalog.classes[index])) return;
      const provider = providerOf(index);
      try {
        provider();
      } catch (error) {
        const fix = `Mend its constructor, mark what it needs with @Service(), ${SUPPLY}`;
        throw problem(index, 'cannot-construct', `It could not be constructed: ${messageOf(error)}`, fix, error);
      }
    },
  };
}
