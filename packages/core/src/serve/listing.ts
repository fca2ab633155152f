import type { Prompt, Resource, ResourceTemplateType, Tool } from '@modelcontextprotocol/server';
import type { Era, Registry } from '../call/registry.js';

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
