import Module from 'node:module';
import * as esm from './esm-resolve.js';
import { isTypeScript } from './resolve.js';

type Next<T> = (specifier: string, context: object) => T;

function isImport({ conditions }: esm.LoadContext): boolean {
  return [...(conditions ?? [])].includes('import');
}

/** Hooks `import` without a thread. False before Node 24, where such hooks change how CommonJS packages load. */
export function hookImportInProcess(codeOf: (file: string) => string): boolean {
  const { registerHooks } = Module as { registerHooks?: (hooks: object) => void };
  if (!registerHooks || Number.parseInt(process.versions.node) < 24) return false;
  registerHooks({
    resolve(specifier: string, context: esm.ResolveContext, next: Next<esm.Resolved>) {
      if (!isImport(context)) return next(specifier, context);
      try {
        return esm.resolveOwn(specifier, context) ?? next(specifier, context);
      } catch (error) {
        return esm.resolveMissed(error, specifier, context);
      }
    },
    load(url: string, context: esm.LoadContext, next: Next<unknown>) {
      const file = isImport(context) ? esm.fileOfUrl(url) : undefined;
      if (file && isTypeScript(file)) return esm.moduleOf(codeOf(file));
      return esm.loadJson(file, context) ?? next(url, context);
    },
  });
  return true;
}
