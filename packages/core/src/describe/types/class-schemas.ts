import type { StandardSchema } from '../../api/decorators/options.js';
import type { Class } from '../../api/json.js';
import { askRuntime, runtimeFault } from '../../catalog/plugin-runtime.js';
import { INTEGRATIONS } from '../../integrations/index.js';
import type { Chains } from '../plugins/chain.js';
import type { SourceObject } from '../source.js';

/** The schemas that classes stand for, as the runtimes tell. */
export interface ClassSchemas {
  of(type: Class): StandardSchema | undefined;
  /** For a class that could not be reached, and so cannot be asked about. A schema is kept in a static member. */
  mayHaveOne(object: SourceObject): boolean;
}

export function classSchemas({ plugins }: Chains): ClassSchemas {
  const ofPlugins = plugins.flatMap(({ runtime }) => (runtime?.runtime.schema ? runtime : []));
  const builtIn = INTEGRATIONS.flatMap(({ id, runtime }) => (runtime ? { id, runtime: runtime({}) } : []));
  const runtimes = [...ofPlugins, ...builtIn].filter(({ runtime }) => runtime.schema !== undefined);
  return {
    of(type) {
      for (const { id, runtime } of runtimes) {
        const schema = askRuntime(id, 'schema', () => runtime.schema!(type));
        if (schema && !schema['~standard'])
          throw runtimeFault(id, `gave ${type.name} a schema that is no Standard Schema`);
        if (schema) return schema;
      }
      return undefined;
    },
    mayHaveOne: (object) => object.staticNames?.().some((name) => name === 'schema' || ofPlugins.length > 0) ?? false,
  };
}
