// Finds the decorators that a framework would obey before it calls a method, and that a direct call would skip.
import { lineage } from '../../api/decorators/records.js';
import type { Problem } from '../../api/errors/problem.js';
import { isHostedDecorator } from '../../integrations/hosted-decorators.js';
import type { Answers } from '../plugins/chain.js';
import type { SourceDecorator } from '../source.js';
import type { DescribeState } from '../state.js';
import type { ClassMethod } from './exposure.js';
import { isExcusedName, nameSays } from './guard-names.js';
import { isOurs, overridden, sourceLineage } from './marks.js';

export interface SkippedGuard {
  /** As it is written on the method or class. */
  written: SourceDecorator;
  /** The name that says that it routes or guards: that of `written`, or of something that it is made of. */
  found: string;
  /** Ends the sentence "… on …". */
  place: string;
}

const COMBINERS = /^(?:apply|use|merge|compose|combine)Decorators$/;
/** Their functions, such as `Reflect.get`, are no decorators. */
const PLATFORM = /^(?:@?typescript|node$|lodash)/;
const CONSTANT = /^[A-Z\d_]+$/;
const CONTAINER_MARKS = /^(?:injectable|service|singleton|provide|component|scoped)$/i;

/** Whether the running function is no longer the one that the class body declares. */
function isReplaced({ owner, method }: ClassMethod): boolean {
  const holders = lineage(owner).map((each): object => (method.static ? each : each.prototype));
  const running: unknown = holders
    .map((each) => Object.getOwnPropertyDescriptor(each, method.name))
    .find(Boolean)?.value;
  const textOf = (value: unknown): string => Function.prototype.toString.call(value);
  // A class that was compiled to ES5 has only plain functions, so their text shows nothing.
  if (typeof running !== 'function' || !lineage(owner).some((each) => textOf(each).startsWith('class'))) return false;
  const head = textOf(running).replace(/^(?:static\s+)?(?:async\s+)?[*\s'"]*/, '');
  return !head.startsWith('[') && !(head.startsWith(method.name) && /^['"]?\s*\(/.test(head.slice(method.name.length)));
}

function mayWrap(use: SourceDecorator): boolean {
  const isKnown = use.from && (isOurs(use) || isHostedDecorator(use));
  return use.wraps || !(isKnown || isExcusedName(use.name) || CONTAINER_MARKS.test(use.name));
}

/** The decorators that are known to have replaced the function. A package's is, if no other can have done it. */
function wrappersOf(member: ClassMethod): SourceDecorator[] {
  const { method, declared } = member;
  if (!isReplaced(member)) return [];
  const onClass = [...new Set([declared, method.declaredIn])].flatMap(({ decorators }) => decorators);
  const possible: SourceDecorator[] = [...method.decorators, ...onClass].filter(mayWrap);
  // A controller's decorator calls the methods from its routes, which looks like wrapping them.
  const isController = (use: SourceDecorator): boolean => onClass.includes(use) && nameSays(use.name) === 'routes';
  return possible.filter((use) => (use.wraps ?? possible.length === 1) && !isController(use));
}

/** The decorator itself and its parts. Of one that wraps the method, only the other decorators in it are left. */
function partsOf(use: SourceDecorator, runsAnyway: boolean): SourceDecorator[] {
  const isMadeOfCalls = use.wraps !== undefined || COMBINERS.test(use.name);
  const calls = (isMadeOfCalls ? (use.calls ?? []) : []).filter(({ from = '' }) => !PLATFORM.test(from));
  // A constant such as `ROLES_KEY` is also named by what reads, documents or lifts a guard.
  const called = calls.filter(({ name }) => !CONSTANT.test(name));
  if (runsAnyway) return called.filter(({ name, wraps }) => /^[A-Z]/.test(name) && !wraps);
  return isExcusedName(use.name) ? called.filter((call) => keyOf(call) === undefined) : [use, ...calls];
}

/** The key under which a decorator such as `@SetMetadata('roles', …)` leaves something for a guard to read. */
function keyOf(use: SourceDecorator): string | undefined {
  const key = /metadata$/i.test(use.name) ? use.args[0] : undefined;
  return typeof key === 'string' ? key : undefined;
}

/** Its name, if that routes or guards. Or else a word of its spelling in the source, or its key, if one of those guards. */
function tellingName(use: SourceDecorator): string | undefined {
  if (isExcusedName(use.name)) return undefined;
  if (nameSays(use.name)) return use.name;
  return [...(use.spelled?.split('.') ?? []), keyOf(use)].find((name) => name && nameSays(name) === 'guards');
}

/** Each decorator on the method, on what it overrides, on its class or on a base class that a direct call would skip. */
export function skippedGuards(member: ClassMethod & { answers: Answers }, { options }: DescribeState): SkippedGuard[] {
  const { method, declared, answers } = member;
  const handled = answers.all.flatMap(({ said }) => (said.get('handles') as string[] | undefined) ?? []);
  const excused = new Set([...handled, ...(options.ignoreDecorators ?? [])].map((name) => name.replace(/^@/, '')));
  const bearers = [
    ...overridden(method).map((each) => ({
      decorators: each.decorators,
      place: each === method ? 'the method' : `${each.declaredIn.name}.${each.name}`,
    })),
    ...sourceLineage(declared).map(({ decorators, name }) => ({ decorators, place: `the class ${name}` })),
  ];
  const find = (wrappers: SourceDecorator[]): SkippedGuard[] =>
    bearers.flatMap(({ decorators, place }) =>
      decorators.flatMap((written) => {
        const parts = excused.has(written.name) ? [] : partsOf(written, wrappers.includes(written));
        const found = parts.flatMap((part) => (excused.has(part.name) ? [] : (tellingName(part) ?? []))).at(-1);
        return found ? { written, found, place } : [];
      }),
    );
  return find([]).length > 0 ? find(wrappersOf(member)) : [];
}

/** Whether the application in `routes` can run all these guards, if the call goes through its HTTP stack. */
export function isHosted(
  { method, kind }: ClassMethod & { kind: string },
  skipped: SkippedGuard[],
  { options }: DescribeState,
): boolean {
  const hasApplication = Boolean(options.routes?.app ?? options.routes?.entry);
  return (
    hasApplication &&
    !method.static &&
    kind !== 'completion' &&
    skipped.every(({ written }) => isHostedDecorator(written))
  );
}

export function guardProblem({ written, found, place }: SkippedGuard): Problem {
  const part = found === written.name ? '' : `, which uses ${found},`;
  const [does, instead] =
    nameSays(found) === 'guards'
      ? ['guard it', 'have a parser answer for it with "scopes" and "handles"']
      : ['make it a route, whose guards are elsewhere', 'mark a method of a service instead'];
  return {
    code: 'skipped-guard',
    message: `@${written.name}${part} on ${place} seems to ${does}, and a direct call would skip that.`,
    fix: `Serve it through its application: set "routes.entry" or "routes.app"${isHostedDecorator(written) ? '' : ', with a plugin for its framework'}. Or ${instead}. If a call may skip it, add "${written.name}" to the "ignoreDecorators" option.`,
  };
}
