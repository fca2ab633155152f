export { ProjectError } from '../errors/problem.js';
export * from '../store/memory-store.js';
export type * from '../store/store.js';
export * from '../telemetry/failure-log.js';
