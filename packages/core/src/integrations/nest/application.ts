import type { Class } from '../../api/json.js';
import { hasFunctions, type HttpStack, stackOf } from '../../call/routes/http-stacks.js';
import type { MountedRoute } from '../../call/routes/mounted-route.js';
import { metadataOf, NEST_VERBS, type NestRoute, nestRouteOf, type NestVersion, versionsOf } from './metadata.js';
import { joinPaths } from '../../call/routes/path-pattern.js';

/** Nest's `VersioningType`. */
const [URI, HEADER, MEDIA_TYPE] = [0, 1, 2];

interface Versioning {
  type: number;
  defaultVersion?: NestVersion;
  header?: string;
  key?: string;
}

interface Module {
  metatype: Class;
  controllers: Map<unknown, { metatype: Class }>;
}

/** Nest offers no list of its routes, so this reaches for what its own router is built from. */
export interface NestApplication {
  isInitialized: boolean;
  init(): Promise<unknown>;
  close(): unknown;
  getHttpAdapter(): { getInstance(): unknown };
  getHttpServer(): HttpStack['server'];
  config: { getGlobalPrefix(): string; getVersioning?(): Versioning | undefined };
  container: { getModules(): Map<string, Module> & { applicationId?: string } };
  /** Nest 7 has no such factory, and no versions or exclusions either. */
  routesResolver: { routePathFactory?: { create(metadata: object, method: number): string[] } };
}

export type NestMountedRoute = MountedRoute & { owner: Class; method: string };

export function isNestApplication(app: unknown): app is NestApplication {
  return hasFunctions(app, 'getHttpAdapter', 'getHttpServer', 'init');
}

export function nestStack(app: NestApplication): HttpStack | undefined {
  const platform = stackOf(app.getHttpAdapter().getInstance()) ?? stackOf(app.getHttpServer());
  if (!platform) return undefined;
  const start: HttpStack['start'] = async () => {
    if (!app.isInitialized) await app.init();
    return platform.start();
  };
  return { ...platform, start, server: app.getHttpServer(), close: () => app.close() };
}

function methodNames(owner: Class): Set<string> {
  const names = new Set<string>();
  for (let holder: unknown = owner.prototype; holder && holder !== Object.prototype;) {
    for (const name of Object.getOwnPropertyNames(holder)) if (name !== 'constructor') names.add(name);
    holder = Object.getPrototypeOf(holder);
  }
  return names;
}

function versionHeaders(versioning: Versioning | undefined, version: string | null): MountedRoute['headers'] {
  if (version === null) return undefined;
  if (versioning?.type === HEADER) return { [versioning.header!.toLowerCase()]: version };
  return versioning?.type === MEDIA_TYPE ? { accept: `application/json;${versioning.key}${version}` } : undefined;
}

function mount(app: NestApplication, route: NestRoute, modulePath: string | undefined): Omit<MountedRoute, 'label'>[] {
  const versioningOptions = app.config.getVersioning?.();
  const { method, methodVersion, host } = route;
  const controllerVersion = route.controllerVersion ?? versioningOptions?.defaultVersion;
  const metadata = {
    modulePath,
    globalPrefix: app.config.getGlobalPrefix(),
    versioningOptions,
    controllerVersion,
    methodVersion,
  };
  const paths = route.controllerPaths.flatMap((ctrlPath) =>
    route.methodPaths.flatMap(
      (methodPath) =>
        app.routesResolver.routePathFactory?.create({ ...metadata, ctrlPath, methodPath }, method) ??
        joinPaths(metadata.globalPrefix, modulePath, ctrlPath, methodPath),
    ),
  );
  const versions = versioningOptions?.type === URI ? undefined : versionsOf(methodVersion || controllerVersion);
  return paths.flatMap((path) =>
    (versions ?? [null]).map((version) => ({
      verb: NEST_VERBS[method] ?? 'ALL',
      path,
      host,
      versions: [version],
      headers: versionHeaders(versioningOptions, version),
    })),
  );
}

/** Every route of every controller, with the global prefix, the module's path and the version as Nest applies them. */
export function nestRoutes(app: NestApplication): NestMountedRoute[] {
  const modules = app.container.getModules();
  return [...modules.values()].flatMap(({ metatype, controllers }) => {
    const modulePath =
      metadataOf<string>(`__module_path__${modules.applicationId}`, metatype) ??
      metadataOf('__module_path__', metatype);
    return [...controllers.values()].flatMap(({ metatype: owner }) =>
      [...methodNames(owner)].flatMap((method) => {
        const route = nestRouteOf(owner, method);
        const label = `${owner.name}.${method}`;
        return route ? mount(app, route, modulePath).map((mounted) => ({ ...mounted, label, owner, method })) : [];
      }),
    );
  });
}
