import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/server';
import type { Era, Registry, ToolOperation } from '../call/registry.js';
import type { ResultsOptions } from '../api/options/options.js';
import { applyResultOptions, GET_RESULT, needsGetResult } from './results/offer.js';

export interface Listing {
  tools: Tool[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
  prompts: Prompt[];
}

export const isTemplate = (resource: Resource | ResourceTemplateType): resource is ResourceTemplateType =>
  'uriTemplate' in resource;

/** Everything in a registry, as on the wire. */
export function listAll(registry: Registry, era: Era = 'modern'): Listing {
  const resources = Array.from(registry.resources.values(), (resource) => resource.definition());
  return {
    tools: Array.from(registry.tools.values(), (tool) => tool.definition(era)),
    resources: resources.filter((resource): resource is Resource => !isTemplate(resource)),
    resourceTemplates: resources.filter(isTemplate),
    prompts: Array.from(registry.prompts.values(), (prompt) => prompt.definition()),
  };
}

/** A registry as clients are listed it, with what `results` and long calls add. */
export function asListed(given: Registry, results: ResultsOptions | undefined): Registry {
  const registry = applyResultOptions(given, results);
  if (!needsGetResult(registry, results)) return registry;
  const getResult: ToolOperation = {
    kind: 'tool',
    name: GET_RESULT.name,
    talks: false,
    definition: () => GET_RESULT,
    accept: () => Promise.reject(new Error('Only a server keeps results.')),
  };
  return { ...registry, tools: new Map(registry.tools).set(getResult.name, getResult) };
}
