import type { CallOptions, ServeOptions } from '../api/options/options.js';
import { providerOf } from '../api/auth-provider.js';
import { type MemberRecord, memberRecord } from '../api/decorators/records.js';
import type { Entry, OpenCatalog } from '../catalog/catalog.js';
import { withOverrides } from '../catalog/overrides.js';
import type { Awaitable, JsonSchema } from '../api/json.js';
import type { RouteCaller } from './routes/caller.js';
import type { Target } from './routes/target.js';
import { argumentList, type Bind, createBinder } from './arguments/binder.js';
import { createPublisher } from './arguments/publisher.js';
import { withSupplied } from './arguments/supply.js';
import { andThen, once } from './awaitable.js';
import type { CallContext } from '../api/context.js';
import { createHostedMethods, type HostedMethods } from './hosted-methods.js';
import { createInstances, type Instances } from './instances.js';
import { lastValue } from './results/observable.js';
import { createSerialiser } from './results/serialiser.js';
import type { ResultEnvironment } from './results/tool-result.js';
import { createClassFacts } from './class-facts.js';

export type RegistryOptions = CallOptions & Pick<ServeOptions, 'limits' | 'auth'>;

/** What all the operations of one registry share. */
export interface CallEnvironment extends ResultEnvironment {
  options: RegistryOptions;
  instances: Instances;
  hosted: HostedMethods;
  binder(entry: Entry): Awaitable<Bind>;
  publishArguments(entry: Entry): JsonSchema;
  recordOf(entry: Entry): MemberRecord;
  /** Calls the method, and gives its awaited result. */
  invoke(entry: Entry, values: unknown[], context: CallContext): unknown;
  routeCaller(): Awaitable<RouteCaller>;
  /** The application behind `routes`. The first call makes it. */
  application(this: void): Promise<Target>;
  /** Closes the application, if it was opened. */
  close(): Promise<void>;
}

/** Whether a method may report progress, log or ask. */
export const talks = (entry: Entry): boolean => entry.parameters.some(({ from }) => from === 'context');

export function createCallEnvironment(catalog: OpenCatalog, options: RegistryOptions): CallEnvironment {
  const classFacts = createClassFacts(catalog, options);
  let opening: Promise<Target> | undefined;
  const open = async (): Promise<Target> => {
    const [{ openTarget }, { checkRoutesOptions }] = await Promise.all([
      import('./routes/target.js'),
      import('./routes/check-options.js'),
    ]);
    return openTarget(catalog, checkRoutesOptions(options.routes, catalog));
  };
  const application = (): Promise<Target> => (opening ??= open());
  const instances = createInstances(catalog, options, application);
  const instanceFor = (entry: Entry, context: CallContext): Awaitable<object> => {
    const instance = instances.get(entry.class, context);
    // An instance that comes after the call's deadline must not run the method.
    return instance instanceof Promise ? instance.finally(() => context.signal.throwIfAborted()) : instance;
  };
  const recordOf = (entry: Entry): MemberRecord => {
    const record = memberRecord(catalog.classes[entry.class]!, entry.method, entry.static);
    return entry.kind === 'completion' ? record : withOverrides(record, entry.kind, entry.overrides);
  };
  const routeCaller = once(async () => {
    const { createRouteCaller } = await import('./routes/caller.js');
    return createRouteCaller(catalog, options.routes, options.limits, {
      open: application,
      provider: providerOf(options.auth),
      classFacts,
    });
  });
  const hosted = createHostedMethods(catalog, options, { application, routeCaller });
  const callMethod = (entry: Entry, values: unknown[], context: CallContext): unknown => {
    const run = (instance: object): unknown => {
      const method = (instance as Record<string, unknown>)[entry.method];
      if (typeof method !== 'function') throw new TypeError(`The instance for ${entry.label} has no such method.`);
      const returned: unknown = Reflect.apply(method, instance, argumentList(entry.parameters, values, context));
      return andThen(returned, (value) => lastValue(value, context));
    };
    if (entry.static) return run(catalog.classes[entry.class]!);
    return hosted.of(entry)?.(run, context) ?? andThen(instanceFor(entry, context), run);
  };
  return {
    options,
    application,
    close: async () => (await opening?.catch(() => undefined))?.close(),
    classFacts,
    instances,
    hosted,
    serialiser: createSerialiser(classFacts),
    textCopy: options.textCopy ?? true,
    binder: createBinder(classFacts),
    publishArguments: createPublisher(classFacts),
    recordOf,
    invoke: (entry, values, context) =>
      andThen(withSupplied(entry, recordOf, values, context), (all) => callMethod(entry, all, context)),
    routeCaller,
  };
}
