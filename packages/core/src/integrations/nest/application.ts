import type { Server } from 'node:http';
import { requireMembers } from '../../api/errors/private-member.js';
import type { InternalHost } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';
import { joinPaths } from '../../api/paths.js';
import { hasFunctions, metadataOf, methodNames } from '../../api/reflection.js';
import type { HostRoute } from '../../api/runtime.js';
import { NEST_VERBS, type NestRoute, nestRouteOf, type NestVersion, versionsOf } from './metadata.js';
import { nestPipes } from './pipes.js';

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
  close(): Promise<unknown>;
  getHttpAdapter(): { getInstance(): object };
  getHttpServer(): Server;
  config: { getGlobalPrefix(): string; getVersioning?(): Versioning | undefined };
  container: { getModules(): Map<string, Module> & { applicationId?: string } };
  /** Nest 7 has no such factory, and no versions or exclusions either. */
  routesResolver: { routePathFactory?: { create(metadata: object, method: number): string[] } };
}

export function isNestApplication(app: unknown): app is NestApplication {
  return hasFunctions(app, 'getHttpAdapter', 'getHttpServer', 'init');
}

function versionHeaders(versioning: Versioning | undefined, version: string | null): HostRoute['headers'] {
  if (version === null) return undefined;
  if (versioning?.type === HEADER) return { [versioning.header!.toLowerCase()]: version };
  return versioning?.type === MEDIA_TYPE ? { accept: `application/json;${versioning.key}${version}` } : undefined;
}

function mount(app: NestApplication, route: NestRoute, modulePath: string | undefined): HostRoute[] {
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
      version,
      headers: versionHeaders(versioningOptions, version),
    })),
  );
}

/** Every route of every controller, with the global prefix, the module's path and the version as Nest applies them. */
export function nestRoutes(app: NestApplication): HostRoute[] {
  const modules = app.container.getModules();
  return [...modules.values()].flatMap(({ metatype, controllers }) => {
    const modulePath =
      metadataOf<string>(`__module_path__${modules.applicationId}`, metatype) ??
      metadataOf('__module_path__', metatype);
    return [...controllers.values()].flatMap(({ metatype: owner }) =>
      methodNames(owner).flatMap((method) => {
        const route = nestRouteOf(owner, method);
        return route ? mount(app, route, modulePath).map((mounted) => ({ ...mounted, owner, method })) : [];
      }),
    );
  });
}

/** With one of these missing, a route's path would be guessed, and the guess could be another controller's. */
function probe(app: NestApplication): void {
  const modules = app.container?.getModules?.();
  const isOld = !hasFunctions(app, 'enableVersioning');
  const members = {
    isInitialized: typeof app.isInitialized === 'boolean',
    'config.getGlobalPrefix': hasFunctions(app.config, 'getGlobalPrefix'),
    'config.getVersioning': isOld || hasFunctions(app.config, 'getVersioning'),
    'container.getModules': modules,
    'modules.applicationId': isOld || modules?.applicationId,
    'module.controllers': [...(modules?.values() ?? [])].every(({ controllers }) => controllers),
    'module.metatype': [...(modules?.values() ?? [])].every(({ metatype }) => metatype),
    'routesResolver.routePathFactory': isOld || hasFunctions(app.routesResolver?.routePathFactory, 'create'),
  };
  requireMembers('Nest', members, 'Or serve it through "routes.url".');
}

export function nestHost(app: NestApplication): InternalHost {
  probe(app);
  return {
    ...nestPipes(app),
    http: app.getHttpAdapter().getInstance(),
    server: app.getHttpServer(),
    start: async () => app.isInitialized || app.init(),
    routes: () => nestRoutes(app),
    close: () => app.close(),
  };
}
