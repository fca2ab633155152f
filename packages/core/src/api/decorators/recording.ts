import { ProjectError } from '../errors/problem.js';
import { type ClassRecord, type MemberRecord, openRecord, type ValueRecord } from './records.js';

interface StandardContext {
  kind: string;
  name?: string | symbol;
  static?: boolean;
  private?: boolean;
  metadata?: object;
}

/** What a decorator may be put on, and what it then records. */
interface Places {
  class?(record: ClassRecord): unknown;
  member?(record: MemberRecord): unknown;
  parameter?(this: void, record: ValueRecord): unknown;
  /** Which may declare a property. */
  constructorParameter?(this: void, record: ValueRecord): unknown;
}

const PLACES: Record<string, string> = { class: 'a class', member: 'a method or property', parameter: 'a parameter' };

interface Site {
  holder?: object;
  member?: string | symbol;
  isStatic: boolean;
  index?: number;
}

function siteOf(target: object | undefined, context: unknown, detail: unknown): Site {
  if (typeof context === 'object' && context !== null) {
    const { kind, name, metadata, static: isStatic = false, private: isPrivate } = context as StandardContext;
    const member = isPrivate ? Symbol(String(name)) : name;
    return { holder: metadata, member: kind === 'class' ? undefined : member, isStatic };
  }
  const isStatic = typeof target === 'function';
  const index = typeof detail === 'number' ? detail : undefined;
  return { holder: isStatic ? target : target?.constructor, member: context as Site['member'], isStatic, index };
}

function misused(message: string, fix: string): ProjectError {
  // The cause has the stack that leads to the decorator's line.
  return new ProjectError({ code: 'misplaced-decorator', message, fix }, { cause: new Error('It is used here.') });
}

function memberOf(record: ClassRecord, member: string, isStatic = false): MemberRecord {
  const members = isStatic ? record.statics : record.members;
  if (!members.has(member)) members.set(member, {});
  return members.get(member)!;
}

/** Makes the decorator called `name`, which serves as a legacy and as a standard one. `given` are its factory's arguments. */
export function recording(
  name: string,
  given: ArrayLike<unknown>,
  places: Places,
): (target: object | undefined, context?: unknown, detail?: unknown) => void {
  // The command line checks no types, and the language itself would let this pass with no effect.
  if (given.length > 1 || typeof given[0] === 'function') {
    throw misused(`@${name} is used without parentheses, or with more than its options.`, `Write @${name}().`);
  }
  return (target, context, detail) => {
    const { holder, member, isStatic, index } = siteOf(target, context, detail);
    if (!holder) {
      throw misused(`@${name} was given no decorator metadata.`, 'Standard decorators need TypeScript 5.2 or later.');
    }
    if (typeof member === 'symbol') {
      throw misused(`@${name} is on ${String(member.description)}, which has no public name.`, 'Give it a plain name.');
    }
    const record = openRecord(holder);
    if (member === undefined && index === undefined && places.class) return void places.class(record);
    if (member !== undefined && index === undefined && places.member) {
      return void places.member(memberOf(record, member, isStatic));
    }
    const onParameter = places.parameter ?? (member === undefined ? places.constructorParameter : undefined);
    if (index !== undefined && onParameter) {
      const method = member === undefined ? memberOf(record, 'constructor') : memberOf(record, member, isStatic);
      return void onParameter(((method.parameters ??= [])[index] ??= {}));
    }
    const allowed = Object.keys(places).flatMap((place) => PLACES[place] ?? []);
    const used = index === undefined ? (member ?? 'a class') : 'a parameter';
    const hint = used === 'a class' && name.endsWith('Tool') ? ' @ToolScan() serves every method of a class.' : '';
    throw misused(`@${name} cannot be used on ${used}.`, `Put it on ${allowed.join(', or ')}.${hint}`);
  };
}
