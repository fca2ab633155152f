import { isRecord } from '../api/json.js';
import type { Field, ObjectShape, TypeTable } from '../catalog/shape.js';
import { type Checker, Memo } from './checker.js';
import { either, type Issue, kindOf, MAX_ISSUES, type Path, shorten, step } from './issues.js';
import { literalsOf, intendedMembers, ownValue, tagOf } from './union-member.js';
import { type AnyShape, asRecord, type UnionMember, membersOf } from './type-graph.js';

const WORDS = {
  any: 'any value',
  null: 'null',
  undefined: 'null',
  boolean: 'a boolean',
  date: 'a date and time with its zone, like "2026-01-31T09:30:00Z", or a date',
  bigint: 'a whole number written as a string',
  bytes: 'a base64 string',
  url: 'an absolute URL',
  protocol: 'an object',
  object: 'an object',
  map: 'an object',
  array: 'an array',
  set: 'an array',
};

function wordsFor(shape: UnionMember): string[] {
  switch (shape.kind) {
    case 'string':
      return [shape.pattern === undefined ? 'a string' : `a string that matches ${shape.pattern}`];
    case 'number':
      return [shape.integer ? 'an integer' : 'a number'];
    case 'enum':
      return shape.values.map((value, at) => JSON.stringify(value) + (shape.names ? ` (${shape.names[at]})` : ''));
    case 'tuple': {
      const { required, items, rest } = shape;
      const count = rest ? `at least ${required}` : [...new Set([required, items.length])].join(' to ');
      return [`an array of ${count} items`];
    }
    default:
      return [WORDS[shape.kind]];
  }
}

/** What a shape takes, to follow "must be". */
export function expected(shape: AnyShape, types: TypeTable): string {
  return either([...new Set(membersOf(shape, types).flatMap(wordsFor))]);
}

function quote(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(shorten(value, 40));
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : kindOf(value);
}

/** Why a value does not fit a shape: each bad path, and in a union only the member that was meant. */
export function findIssues(checker: Checker, root: AnyShape, whole: unknown): Issue[] {
  const { types } = checker;
  const memo = new Memo();
  const issues: Issue[] = [];
  const report = (path: Path, message: string): void => void issues.push({ path, message });
  const isFull = (): boolean => issues.length > MAX_ISSUES;

  const visitField = (field: Field, value: unknown, path: Path): void => {
    if (value === undefined) {
      if (field.required) report(path, `is required, and must be ${expected(field.shape, types)}`);
    } else if (!checker.test(field.shape)(value, memo)) visit(field.shape, value, path);
    else issues.push(...(checker.keywordsNow(field)?.issues(value, path) ?? []));
  };

  const visitObject = (shape: ObjectShape, value: Record<string, unknown>, path: Path): void => {
    for (const field of shape.fields) visitField(field, ownValue(value, field.name), step(path, field.name));
    const known = new Set(shape.fields.map(({ name }) => name));
    const keys = [...known, ...(shape.restKeys ? [`one that matches ${shape.restKeys}`] : [])];
    let hint = keys.length > 0 ? `; use ${either(keys)}` : shape.rest ? '' : '; there are none';
    for (const [key, item] of Object.entries(value)) {
      if (isFull()) return;
      if (item === undefined || known.has(key)) continue;
      if (checker.takesKey(shape, key)) visit(shape.rest!, item, step(path, key));
      else {
        report(step(path, key), `is not a known ${path ? 'key' : 'argument'}${hint}`);
        hint = '';
      }
    }
  };

  const visit = (shape: AnyShape, value: unknown, path: Path): void => {
    if (isFull() || checker.test(shape)(value, memo)) return;
    const candidates = intendedMembers(shape, value, types);
    let [meant] = candidates;
    const tag = isRecord(value) ? tagOf(candidates, types) : undefined;
    if (tag) {
      const given = ownValue(value as Record<string, unknown>, tag.name);
      const isTagged = (field: Field): boolean => field.name === tag.name && literalsOf(field, types)!.includes(given);
      meant = candidates.find((member) => (member as ObjectShape).fields.some(isTagged));
      const values = either(tag.values.map((literal) => JSON.stringify(literal)));
      const message =
        given === undefined ? `is required, and must be ${values}` : `must be ${values}, not ${quote(given)}`;
      if (!meant) return report(step(path, tag.name), message);
    }
    if (meant?.kind === 'map') meant = asRecord(meant);
    if (meant?.kind === 'object') return visitObject(meant, value as Record<string, unknown>, path);
    if (meant?.kind === 'array' || meant?.kind === 'set') {
      for (const [index, item] of (value as unknown[]).entries()) visit(meant.items, item, step(path, index));
    } else if (meant?.kind === 'tuple') {
      const items = value as unknown[];
      if (items.length < meant.required || (!meant.rest && items.length > meant.items.length)) {
        return report(path, `must be ${expected(shape, types)}, not one of ${items.length}`);
      }
      for (const [index, item] of items.entries()) visit(meant.items[index] ?? meant.rest!, item, step(path, index));
    } else report(path, `must be ${expected(shape, types)}, not ${quote(value)}`);
  };

  visit(root, whole, undefined);
  return issues;
}
