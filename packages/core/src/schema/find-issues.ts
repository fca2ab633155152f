import { isRecord } from '../api/json.js';
import { type Field, mustBeGiven, type ObjectShape, type TypeTable } from '../catalog/shape.js';
import { type Checker, Memo } from './checker.js';
import { either, type Issue, kindOf, MAX_ISSUES, type Path, shorten } from './issues.js';
import { isLeaf, leafType } from './leaves.js';
import { type AnyShape, asRecord, membersOf, type UnionMember } from './type-graph.js';
import { ownValue, unionOf } from './union-member.js';

function wordsFor(shape: UnionMember): string[] {
  if (isLeaf(shape)) return leafType(shape).words(shape);
  if (shape.kind !== 'tuple') return [shape.kind === 'array' || shape.kind === 'set' ? 'an array' : 'an object'];
  const { required, items, rest } = shape;
  const count = rest ? `at least ${required}` : [...new Set([required, items.length])].join(' to ');
  return [`an array of ${count} items`];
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
  const fits = (shape: AnyShape, value: unknown): boolean => checker.test(shape)(value, memo);

  const visitField = (field: Field, value: unknown, path: Path): void => {
    if (value === undefined) {
      if (mustBeGiven(field)) report(path, `is required, and must be ${expected(field.shape, types)}`);
    } else if (!fits(field.shape, value)) explain(field.shape, value, path);
    else issues.push(...(checker.keywordsNow(field)?.issues(value, path) ?? []));
  };

  const visitObject = (shape: ObjectShape, value: Record<string, unknown>, path: Path): void => {
    for (const field of shape.fields) {
      if (!isFull()) visitField(field, ownValue(value, field.name), [...path, field.name]);
    }
    const known = checker.fieldsOf(shape);
    const keys = [...known.keys(), ...(shape.restKeys ? [`one that matches ${shape.restKeys}`] : [])];
    let hint = keys.length > 0 ? `; use ${either(keys)}` : shape.rest ? '' : '; there are none';
    for (const key of Object.keys(value)) {
      if (isFull()) return;
      if (value[key] === undefined || known.has(key)) continue;
      if (!checker.takesKey(shape, key)) {
        report([...path, key], `is not a known ${path.length > 0 ? 'key' : 'argument'}${hint}`);
        hint = '';
      } else if (!fits(shape.rest!, value[key])) explain(shape.rest!, value[key], [...path, key]);
    }
  };

  const visitItems = (items: unknown[], shapeAt: (index: number) => AnyShape, path: Path): void => {
    for (let index = 0; index < items.length && !isFull(); index++) {
      if (!fits(shapeAt(index), items[index])) explain(shapeAt(index), items[index], [...path, index]);
    }
  };

  const explain = (shape: AnyShape, value: unknown, path: Path): void => {
    const union = unionOf(shape, types);
    if (union.tag && isRecord(value) && union.possible(value).length === 0) {
      const given = ownValue(value, union.tag.name);
      const values = either(union.tag.values.map((literal) => JSON.stringify(literal)));
      const message =
        given === undefined ? `is required, and must be ${values}` : `must be ${values}, not ${quote(given)}`;
      return report([...path, union.tag.name], message);
    }
    const [meant] = union.intended(value);
    if (meant?.kind === 'object' || meant?.kind === 'map') {
      return visitObject(meant.kind === 'map' ? asRecord(meant) : meant, value as Record<string, unknown>, path);
    }
    const items = value as unknown[];
    if (meant?.kind === 'array' || meant?.kind === 'set') return visitItems(items, () => meant.items, path);
    if (meant?.kind !== 'tuple') return report(path, `must be ${expected(shape, types)}, not ${quote(value)}`);
    if (items.length < meant.required || (!meant.rest && items.length > meant.items.length)) {
      return report(path, `must be ${expected(shape, types)}, not one of ${items.length}`);
    }
    visitItems(items, (index) => meant.items[index] ?? meant.rest!, path);
  };

  if (!fits(root, whole)) explain(root, whole, []);
  return issues;
}
