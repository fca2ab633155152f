import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/server';
import type { Era, Registry } from '../call/registry.js';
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

/** Everything in a registry, as on the wire, but for the tools that the server adds. */
export function listAll(given: Registry, era: Era = 'modern', results?: ResultsOptions): Listing {
  const registry = applyResultOptions(given, results);
  const resources = Array.from(registry.resources.values(), (resource) => resource.definition());
  return {
    tools: Array.from(registry.tools.values(), (tool) => tool.definition(era)),
    resources: resources.filter((resource): resource is Resource => !isTemplate(resource)),
    resourceTemplates: resources.filter(isTemplate),
    prompts: Array.from(registry.prompts.values(), (prompt) => prompt.definition()),
  };
}

/** As `listAll`, with `get_result` where a client is listed it. */
export function listServed(registry: Registry, results: ResultsOptions | undefined): Listing {
  const listing = listAll(registry, 'modern', results);
  return needsGetResult(registry, results) ? { ...listing, tools: [...listing.tools, GET_RESULT] } : listing;
}
