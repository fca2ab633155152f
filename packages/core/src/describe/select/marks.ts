import type { DecoratorUse, Parser, Source } from '../../api/parser.js';
import type { SourceClass, SourceDecorator, SourceMethod } from '../source.js';

const OUR_MARKS = ['McpTool', 'Tool', 'McpResource', 'McpPrompt', 'McpComplete'];

/** Another library may have a decorator of the same name. */
export function isOurs({ from }: Pick<DecoratorUse, 'from'>): boolean {
  return from === undefined || /^@?class2mcp(\/|$)/.test(from);
}

function hasOurDecorator({ decorators }: Source, ...names: string[]): boolean {
  return decorators.some((decorator) => names.includes(decorator.name) && isOurs(decorator));
}

/** With those that the project's own decorators are built on. Only running one tells what it does. */
export function possibleDecorators({ decorators }: Source): Omit<DecoratorUse, 'args'>[] {
  return (decorators as SourceDecorator[]).flatMap((use) => [use, ...(use.calls ?? [])]);
}

function mayHaveOurDecorator(source: Source, ...names: string[]): boolean {
  return possibleDecorators(source).some((use) => names.includes(use.name) && isOurs(use));
}

export function hasTag({ doc }: Source, name: string): boolean {
  return !!doc?.tags.some((tag) => tag.name.toLowerCase() === name.toLowerCase());
}

export function showsIgnore(source: Source): boolean {
  return hasTag(source, 'mcpIgnore') || hasOurDecorator(source, 'McpIgnore');
}

export function hasMarkOf({ marks = [] }: Parser, source: Source): boolean {
  const names = marks.map((mark) => mark.replace(/^@/, ''));
  return names.some((name) => hasTag(source, name) || possibleDecorators(source).some((each) => each.name === name));
}

/** A class and then its base classes. */
export function sourceLineage(declared: SourceClass | undefined): SourceClass[] {
  return declared ? [declared, ...sourceLineage(declared.base)] : [];
}

/** A method and then each one that it overrides. */
export function overridden(method: SourceMethod): SourceMethod[] {
  const isSame = (other: SourceMethod): boolean => other.name === method.name && other.static === method.static;
  const above = method.declaredIn.base?.methods().find(isSame);
  return above ? [method, ...overridden(above)] : [method];
}

/** The source shows one of our marks on the class, on a base class or on a method. */
export function showsOurMark(declared: SourceClass): boolean {
  const isMarked = (method: SourceMethod): boolean =>
    mayHaveOurDecorator(method, ...OUR_MARKS) || hasTag(method, 'mcpTool');
  // A method's mark on a class is a mistake, which running it reports.
  return sourceLineage(declared).some(
    (each) =>
      mayHaveOurDecorator(each, 'ToolScan') ||
      each.decorators.some((use) => OUR_MARKS.includes(use.name) && use.from && isOurs(use)) ||
      each.methods().some(isMarked),
  );
}

export function showsMarkOf(parser: Parser, declared: SourceClass): boolean {
  if (!parser.marks?.length) return false;
  return sourceLineage(declared).some((each) => [each, ...each.methods()].some((source) => hasMarkOf(parser, source)));
}
