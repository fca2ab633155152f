// Finds the decorators that a framework would obey before it calls a method, and that a direct call would skip.
import { lineage } from '../../api/decorators/records.js';
import type { Problem } from '../../api/errors/problem.js';
import type { DecoratorUse } from '../../api/parser.js';
import { isHostedDecorator } from '../../integrations/hosted-decorators.js';
import type { Answers } from '../plugins/chain.js';
import type { DescribeState } from '../state.js';
import type { ClassMethod } from './exposure.js';
import { isExcusedName, nameSays } from './guard-names.js';
import { isOurs, overridden, sourceLineage } from './marks.js';

/** The source reader adds `wraps` to a decorator of the project's own: its code puts a function in a method's place. */
type Decorator = DecoratorUse & { readonly wraps?: boolean };

export interface SkippedGuard {
  /** As it is written on the method or class. */
  written: DecoratorUse;
  /** The decorator whose name says that it routes or guards: `written`, or one that it is made of. */
  found: DecoratorUse;
  /** Ends the sentence "… on …". */
  place: string;
}

const COMBINERS = /^(?:apply|use|merge|compose|combine)Decorators$/;
/** Their functions, such as `Reflect.get`, are no decorators. */
const PLATFORM = /^(?:@?typescript|node$|lodash)/;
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

const mayWrap = (use: Decorator): boolean =>
  use.wraps ?? !((use.from && isOurs(use)) || isExcusedName(use.name) || CONTAINER_MARKS.test(use.name));

/** The decorators that are known to have replaced the function. A package's is, if no other can have done it. */
function wrappersOf(member: ClassMethod): Decorator[] {
  const { method, declared } = member;
  if (!isReplaced(member)) return [];
  const all: Decorator[] = [...new Set([method, declared, method.declaredIn])].flatMap(({ decorators }) => decorators);
  const possible = all.filter(mayWrap);
  return possible.length === 1 ? possible : possible.filter(({ wraps }) => wraps);
}

/** The decorator itself and its parts. Of one that wraps the method, only the packages' decorators in it are left. */
function partsOf(use: Decorator, runsAnyway: boolean): DecoratorUse[] {
  const isMadeOfCalls = use.wraps !== undefined || COMBINERS.test(use.name);
  const calls = (isMadeOfCalls ? (use.calls ?? []) : []).filter(({ from = '' }) => !PLATFORM.test(from));
  return runsAnyway ? calls.filter(({ from, name }) => from && /^[A-Z]/.test(name)) : [use, ...calls];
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
  const find = (wrappers: Decorator[]): SkippedGuard[] =>
    bearers.flatMap(({ decorators, place }) =>
      decorators.flatMap((written) => {
        const parts = excused.has(written.name) ? [] : partsOf(written, wrappers.includes(written));
        const found = parts.findLast(({ name }) => !excused.has(name) && nameSays(name));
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
  const part = found === written ? '' : `, which uses ${found.name},`;
  const [does, instead] =
    nameSays(found.name) === 'guards'
      ? ['guard it', 'have a parser answer for it with "scopes" and "handles"']
      : ['make it a route, whose guards are elsewhere', 'mark a method of a service instead'];
  return {
    code: 'skipped-guard',
    message: `@${written.name}${part} on ${place} seems to ${does}, and a direct call would skip that.`,
    fix: `Serve it through its application: set "routes.entry" or "routes.app"${isHostedDecorator(written) ? '' : ', with a plugin for its framework'}. Or ${instead}. If a call may skip it, add "${written.name}" to the "ignoreDecorators" option.`,
  };
}
