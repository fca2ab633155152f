import { didYouMean } from '../api/errors/nearest.js';
import { isProjectError, messageOf, ProjectError } from '../api/errors/problem.js';
import { isRecord } from '../api/json.js';
import type { NamedRuntime } from './catalog.js';

const HOOKS = ['host', 'container', 'schema', 'validate', 'clientError'];

/** `what` ends the sentence "The runtime of the plugin … ". */
export function runtimeFault(id: string, what: string, cause?: unknown): ProjectError {
  const message = `The runtime of the plugin "${id}" ${what.replace(/(?<![.?!])$/, '.')}`;
  const fix = 'Mend the plugin. docs/guides/frameworks.md has the contract.';
  return new ProjectError({ code: 'invalid-runtime', message, fix }, { cause });
}

/** Runs one hook of a runtime. What it throws is stamped with the plugin. */
export function askRuntime<T>(id: string, hook: string, ask: () => T): T {
  try {
    return ask();
  } catch (cause) {
    throw isProjectError(cause) ? cause : runtimeFault(id, `threw in ${hook}: ${messageOf(cause)}`, cause);
  }
}

/** The runtime that a module exports. CommonJS that was compiled from a module has its default export one level down. */
export function runtimeOfModule(id: string, module: unknown): NamedRuntime {
  let runtime = module;
  while (isRecord(runtime) && 'default' in runtime && runtime['default'] !== runtime) runtime = runtime['default'];
  if (!isRecord(runtime)) throw runtimeFault(id, 'is not an object. Make it the default export of its module');
  const misspelt = Object.keys(runtime).find((key) => !HOOKS.includes(key) && didYouMean(key, HOOKS));
  if (misspelt && typeof runtime[misspelt] === 'function') {
    throw runtimeFault(id, `has "${misspelt}", which is no hook. ${didYouMean(misspelt, HOOKS).trim()}`);
  }
  const given = HOOKS.filter((hook) => runtime[hook] !== undefined);
  if (given.length === 0) throw runtimeFault(id, `has none of ${HOOKS.join(', ')} in its default export`);
  const wrong = given.find((hook) => typeof runtime[hook] !== 'function');
  if (wrong) throw runtimeFault(id, `has a "${wrong}" that is not a function`);
  return { id, runtime };
}
