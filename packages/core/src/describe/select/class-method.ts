import type { MemberRecord } from '../../api/decorators/records.js';
import type { Class } from '../../api/json.js';
import type { RoutedMethod } from '../routes/routed-method.js';
import type { SourceClass, SourceMethod } from '../source.js';
import type { Configured } from './tool-configs.js';

/** A running class that may have something to serve. */
export interface Candidate {
  owner: Class;
  declared: SourceClass;
}

/** A method of a running class. */
export interface ClassMethod extends Candidate {
  method: SourceMethod;
  record: MemberRecord;
  /** `Class.method`. */
  label: string;
  /** What the `tools` option says of it. */
  configured?: Configured;
  /** For a controller's method that has routes. */
  routed?: RoutedMethod;
}
