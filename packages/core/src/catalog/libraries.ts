import { INTEGRATIONS } from '../integrations/index.js';

export type { Libraries } from '../api/internal-runtime.js';

/** The specifier of each module that an integration needs the user's own copy of, by its key in `Libraries`. */
export const libraryModules = (): [key: string, specifiers: string[]][] =>
  INTEGRATIONS.flatMap(({ modules = {} }) => Object.entries(modules)).map(([key, given]) => [key, [given].flat()]);
