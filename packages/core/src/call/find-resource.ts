import { lazy } from './awaitable.js';
import type { Registry } from './registry.js';
import type { MatchingResource } from './resource.js';
import { encodedUri, isTemplate } from './uri-template.js';

const literalLength = (template: string): number => template.replaceAll(/\{[^{}]*\}/g, '').length;

/** `resources` is by URI or template. `café` and `caf%C3%A9` find the same one, whichever of them it was given. */
export function createResourceFinder(resources: ReadonlyMap<string, MatchingResource>): Registry['findResource'] {
  const fixed = lazy(
    () => new Map([...resources].flatMap(([uri, resource]) => (isTemplate(uri) ? [] : [[encodedUri(uri), resource]]))),
  );
  // The template that spells out more of a URI has it, so that `{+path}` does not take them all.
  const templates = lazy(() =>
    [...resources]
      .filter(([uri]) => isTemplate(uri))
      .toSorted(([a], [b]) => literalLength(b) - literalLength(a))
      .map(([, resource]) => resource),
  );
  return (given) => {
    const uri = encodedUri(given);
    const exact = (isTemplate(given) ? undefined : resources.get(given)) ?? fixed().get(uri);
    if (exact) return { resource: exact, variables: {} };
    for (const resource of templates()) {
      const variables = resource.match(uri);
      if (variables) return { resource, variables };
    }
    return undefined;
  };
}
