import { isProjectError, type Problem, ProjectError } from '../api/errors/problem.js';
import type { CompletionEntry, OpenCatalog } from '../catalog/catalog.js';
import { lazy } from './awaitable.js';
import { unreadableRegistries } from './check-libraries.js';
import { createPrompt } from './prompt.js';
import type { PromptOperation, Registry, ResourceOperation } from './registry.js';
import { createResource } from './resource.js';
import { createCallEnvironment, type RegistryOptions } from './environment.js';
import { type CheckedTool, createTool } from './tool.js';
import { isTemplate, uriMatcher } from './uri-template.js';

export interface CatalogRegistry extends Registry {
  /** Throws the start-up errors of serving. */
  check(): Promise<void>;
  close(): Promise<void>;
}

const literalLength = (template: string): number => template.replaceAll(/\{[^{}]*\}/g, '').length;

/** What a catalog offers. Creating it makes no service, and plans no call. */
export function createRegistry(catalog: OpenCatalog, options: RegistryOptions): CatalogRegistry {
  const { entries } = catalog.data;
  const environment = createCallEnvironment(catalog, options);
  const tools = new Map<string, CheckedTool>();
  const prompts = new Map<string, PromptOperation>();
  const resources = new Map<string, ResourceOperation>();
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

  // The template that spells out more of a URI has it, so that `{+path}` does not take them all.
  const templates = lazy(() =>
    [...resources]
      .filter(([uri]) => isTemplate(uri))
      .toSorted(([a], [b]) => literalLength(b) - literalLength(a))
      .map(([uri, resource]) => ({ match: uriMatcher(uri), resource })),
  );
  const direct = entries.filter((entry) => !(entry.kind === 'tool' && entry.route));
  const hasRoutes = direct.length < entries.length;

  return {
    tools,
    prompts,
    resources,
    findResource(uri) {
      const fixed = isTemplate(uri) ? undefined : resources.get(uri);
      if (fixed) return { resource: fixed, variables: {} };
      for (const { match, resource } of templates()) {
        const variables = match(uri);
        if (variables) return { resource, variables };
      }
      return undefined;
    },
    async check() {
      const problems: Problem[] = unreadableRegistries(catalog);
      const served = new Set(direct.filter((entry) => !entry.static).map((entry) => entry.class));
      const checks = [
        ...[...tools.values()].flatMap((tool) => tool.check ?? []),
        ...(hasRoutes ? [async () => (await environment.routeCaller()).check()] : []),
        ...[...served].map((index) => async () => environment.instances.check(index)),
      ];
      for (const check of checks) {
        await check().catch((error: unknown) => {
          if (!isProjectError(error)) throw error;
          problems.push(...error.problems);
        });
      }
      if (problems.length > 0) throw new ProjectError(problems);
    },
    async close() {
      if (hasRoutes) await (await environment.routeCaller()).close();
    },
  };
}
