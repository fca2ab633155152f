import type { CallOptions, ServeOptions } from '../api/options/options.js';
import { type MemberRecord, memberRecord } from '../api/decorators/records.js';
import type { Entry, OpenCatalog } from '../catalog/catalog.js';
import { withOverrides } from '../catalog/overrides.js';
import type { Awaitable, JsonSchema } from '../api/json.js';
import type { RouteCaller } from './routes/caller.js';
import { argumentList, type Bind, createBinder } from './arguments/binder.js';
import { createPublisher } from './arguments/publisher.js';
import { andThen, once } from './awaitable.js';
import type { CallContext } from '../api/context.js';
import { createInstances, type Instances } from './instances.js';
import { lastValue } from './results/observable.js';
import { createSerialiser } from './results/serialiser.js';
import type { ResultEnvironment } from './results/tool-result.js';
import { createClassFacts } from './class-facts.js';

export type RegistryOptions = CallOptions & Pick<ServeOptions, 'limits'>;

/** What all the operations of one registry share. */
export interface CallEnvironment extends ResultEnvironment {
  instances: Instances;
  binder(entry: Entry): Awaitable<Bind>;
  publishArguments(entry: Entry): JsonSchema;
  recordOf(entry: Entry): MemberRecord;
  /** Calls the method, and gives its awaited result. */
  invoke(entry: Entry, values: unknown[], context: CallContext): unknown;
  routeCaller(): Awaitable<RouteCaller>;
}

/** Whether a method may report progress, log or ask. */
export const talks = (entry: Entry): boolean => entry.parameters.some(({ from }) => from === 'context');

export function createCallEnvironment(catalog: OpenCatalog, options: RegistryOptions): CallEnvironment {
  const classFacts = createClassFacts(catalog);
  const instances = createInstances(catalog, options);
  return {
    classFacts,
    instances,
    serialiser: createSerialiser(classFacts),
    textCopy: options.textCopy ?? true,
    binder: createBinder(classFacts),
    publishArguments: createPublisher(classFacts),
    recordOf(entry) {
      const record = memberRecord(catalog.classes[entry.class]!, entry.method, entry.static);
      return entry.kind === 'completion' ? record : withOverrides(record, entry.kind, entry.overrides);
    },
    invoke: (entry, values, context) =>
      andThen(entry.static ? catalog.classes[entry.class]! : instances.get(entry.class, context), (instance) => {
        const method = (instance as Record<string, unknown>)[entry.method];
        if (typeof method !== 'function') throw new TypeError(`The instance for ${entry.label} has no such method.`);
        const returned: unknown = Reflect.apply(method, instance, argumentList(entry.parameters, values, context));
        return andThen(returned, (value) => lastValue(value, context));
      }),
    routeCaller: once(async () => {
      const { createRouteCaller } = await import('./routes/caller.js');
      return createRouteCaller(catalog, options.routes, options.limits);
    }),
  };
}
