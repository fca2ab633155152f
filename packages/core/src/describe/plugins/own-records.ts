import { memberRecord, type MemberRecord, type ValueRecord } from '../../api/decorators/records.js';
import type { MethodInfo, ParameterInfo } from '../../api/parser.js';
import type { Configured } from '../select/tool-configs.js';

/** What a `MethodInfo` holds for the built-in parsers only. */
export interface InternalMethodInfo extends MethodInfo {
  record: MemberRecord;
  /** What the `tools` option says of it. */
  configured?: Configured;
  parameterNames?(): (string | undefined)[];
}

/** What a `ParameterInfo` holds for the built-in parsers only. */
export interface InternalParameterInfo extends ParameterInfo {
  /** A property's class, as the source has it. */
  class?: MethodInfo['class'];
  /** What our decorators said of a property. */
  record?: ValueRecord;
  /** Whether this is a part of `schema` itself, as in `{ ...schema, maxItems: 5 }`, and so no answer. */
  isHandedBack?(keyword: string, value: unknown): boolean;
}

/** What our decorators said of a method. */
export function methodRecord(method: MethodInfo): MemberRecord {
  return (method as Partial<InternalMethodInfo>).record ?? memberRecord(method.owner, method.name);
}

/** What our decorators said of a parameter or property. */
export function valueRecord({ owner, method, name, index, record }: InternalParameterInfo): ValueRecord | undefined {
  if (method) return index === undefined ? undefined : methodRecord(method).parameters?.[index];
  return record ?? (owner && memberRecord(owner, name));
}
