import { memberRecord, type MemberRecord, type ValueRecord } from '../decorators/records.js';
import type { MethodInfo, ParameterInfo } from './contract.js';

/** What a `MethodInfo` holds for the built-in parsers only. */
export interface InternalMethodInfo extends MethodInfo {
  record: MemberRecord;
}

/** What a `ParameterInfo` holds for the built-in parsers only. */
export interface InternalParameterInfo extends ParameterInfo {
  /** A property's class, as the source has it. */
  class?: MethodInfo['class'];
}

/** What our decorators said of a method. */
export function methodRecord(method: MethodInfo): MemberRecord {
  return (method as Partial<InternalMethodInfo>).record ?? memberRecord(method.owner, method.name);
}

/** What our decorators said of a parameter or property. */
export function valueRecord({ owner, method, name, index }: ParameterInfo): ValueRecord | undefined {
  if (method) return index === undefined ? undefined : methodRecord(method).parameters?.[index];
  return owner && memberRecord(owner, name);
}
