// Jest runs each test in a sandbox with its own module registry. The user's classes must come from there, but the
// source reader needs Node's own modules, and so runs outside.
import { runInThisContext } from 'node:vm';
import type { ImportFile } from './plugins.js';

const outerProcess = (): typeof process => runInThisContext('process') as typeof process;

export const isInJest = (): boolean => process.env.JEST_WORKER_ID !== undefined && outerProcess() !== process;

export const importOutsideJest: ImportFile = async (file) =>
  outerProcess().getBuiltinModule('node:module').createRequire(file)(file) as Record<string, unknown>;
