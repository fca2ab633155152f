import { providerOf, type SendToApplication } from '../api/auth-provider.js';
import type { Problem } from '../api/errors/problem.js';
import { problemsOf, refuse } from './start-checks.js';
import type { CompletionEntry, OpenCatalog } from '../catalog/catalog.js';
import { clientErrorOf, loadRuntimes } from '../catalog/runtimes.js';
import { withFilePaths } from '../catalog/file-argument.js';
import { createReady } from './routes/ready.js';
import type { Target } from './routes/target.js';
import { unreadableRegistries } from './check-libraries.js';
import { toPlain } from './results/plain.js';
import { createPrompt } from './prompt.js';
import type { PromptOperation, Registry } from './registry.js';
import { createResource, type MatchingResource } from './resource.js';
import { createCallEnvironment, type RegistryOptions } from './environment.js';
import { type CheckedTool, createTool } from './tool.js';
import { createResourceFinder } from './find-resource.js';

export interface CatalogRegistry extends Registry {
  /** Throws the start-up errors of serving. */
  check(): Promise<void>;
  /** Throws those of them that need no application and no service. */
  checkDescription(): Promise<void>;
  /** What serving would say for lack of options that code may still give. Makes no application and no service. */
  unsupplied(): Promise<Problem[]>;
  /** The application behind `routes`. Throws a `ProjectError` if that names none. */
  application(this: void): Promise<Target>;
  close(): Promise<void>;
}

/** What a catalog offers. Creating it makes no service, and plans no call. */
export function createRegistry(given: OpenCatalog, options: RegistryOptions): CatalogRegistry {
  const catalog = options.files ? withFilePaths(given) : given;
  const { entries } = catalog.data;
  const environment = createCallEnvironment(catalog, options);
  const tools = new Map<string, CheckedTool>();
  const prompts = new Map<string, PromptOperation>();
  const resources = new Map<string, MatchingResource>();
  const completions = entries.filter((entry) => entry.kind === 'completion');
  const completing = (key: 'prompt' | 'uri', value: string): CompletionEntry[] =>
    completions.filter(({ target }) => (target as Record<string, string>)[key] === value);
  for (const entry of entries) {
    if (entry.kind === 'tool') tools.set(entry.name, createTool(environment, entry));
    if (entry.kind === 'prompt')
      prompts.set(entry.name, createPrompt(environment, entry, completing('prompt', entry.name)));
    if (entry.kind === 'resource')
      resources.set(entry.uri, createResource(environment, entry, completing('uri', entry.uri)));
  }

  const direct = entries.filter((entry) => !(entry.kind === 'tool' && entry.route));
  const hasRoutes = direct.length < entries.length;
  const served = [...new Set(direct.filter((entry) => !entry.static).map((entry) => entry.class))];
  const checkRoutes = async (): Promise<unknown> =>
    (await import('./routes/check-options.js')).checkRoutesOptions(options.routes, catalog);
  const descriptionProblems = async (): Promise<Problem[]> => [
    ...unreadableRegistries(catalog),
    ...(await problemsOf([
      ...[...tools.values()].flatMap((tool) => tool.check ?? []),
      ...(hasRoutes && options.routes ? [checkRoutes] : []),
    ])),
  ];
  const sendToApplication: SendToApplication | undefined =
    options.routes &&
    (async (request) => {
      const target = await environment.application();
      const { sendPlainRequest } = await import('./routes/plain-request.js');
      return sendPlainRequest({ ...(await target.connect()), name: target.name }, options.routes!, request);
    });
  providerOf(options.auth)?.useApplication(sendToApplication);

  return {
    tools,
    prompts,
    resources,
    ready: hasRoutes ? createReady(environment, tools, (held) => createCallEnvironment(held, options)) : undefined,
    plain: (value) => toPlain(environment.classFacts, value),
    application: environment.application,
    sendToApplication,
    clientError: (error) => clientErrorOf(catalog, error),
    findResource: createResourceFinder(resources),
    checkDescription: async () => refuse(await descriptionProblems()),
    unsupplied: () =>
      problemsOf([
        ...(hasRoutes && !options.routes ? [checkRoutes] : []),
        ...served.map((index) => () => environment.instances.checkSupply(index)),
      ]),
    async check() {
      await loadRuntimes(catalog, { frameworks: false });
      const described = await descriptionProblems();
      const running = await problemsOf([
        ...(options.routes?.app ? [environment.application] : []),
        environment.hosted.check,
        ...(hasRoutes ? [async () => (await environment.routeCaller()).check()] : []),
        ...served.map((index) => () => environment.instances.check(index)),
      ]);
      refuse([...described, ...running]);
    },
    async close() {
      if (hasRoutes) await (await environment.routeCaller()).close();
      await environment.close();
    },
  };
}
