export { ProjectError } from '../api/errors/problem.js';
export * from '../serve/store/memory-store.js';
export type * from '../api/store.js';
export * from '../serve/telemetry/failure-log.js';
