/**
 * The user's own copy of each library, by module specifier. A second copy would have its own, empty, registry, so the
 * run half imports none of them: they are found from the user's project, or imported by the built catalog.
 */
export const LIBRARY_MODULES = {
  typedi: 'typedi',
  validator: 'class-validator',
  transformer: 'class-transformer',
  transformerStorage: 'class-transformer/cjs/storage.js',
} as const;

/** The exports of those modules that the user has and the catalog needs. */
export type Libraries = Partial<Record<keyof typeof LIBRARY_MODULES, object>>;
