// Cuts JSON at its largest array or string. The rest of it is repeated around each slice.
import { randomUUID } from 'node:crypto';
import { isRecord, type JsonSchema } from '../../api/json.js';
import { put } from '../../call/class-facts.js';
import { headOf } from './cut-text.js';
import type { JsonBody } from './json-body.js';
import { formsOf, itemsOf, propertyOf } from './schema-paths.js';

/** A slice of a string or an array that has one of these might not be valid. */
const BINDING = ['pattern', 'format', 'enum', 'const', 'minLength', 'contentEncoding', 'contains'];

export interface CutJson {
  /** `before + slice.text + after` is JSON. */
  before: string;
  after: string;
  slices: { text: string; count: number }[];
  /** What `count` counts, such as `items of rows`. */
  unit: string;
}

/** What did not fit, such as `Item 3 of rows`. */
export class TooLarge extends Error {}

interface Target {
  value: unknown[] | string;
  parent: object;
  path: string[];
  size: number;
}

/** As in `[rows, total]`, which a route sends with no schema to say so. */
const isListWithTotals = (items: unknown[]): boolean =>
  items.length > 1 && Array.isArray(items[0]) && items.slice(1).every((item) => typeof item === 'number');

function findLargest(holder: { root: unknown }, write: JsonBody['write'], root: JsonSchema): Target | undefined {
  let largest: Target | undefined;
  const path: string[] = [];
  const visit = (parent: object, key: string, schemas: () => unknown[]): void => {
    const value: unknown = Reflect.get(parent, key);
    if (typeof value === 'string' ? value.length < (largest?.size ?? 0) / 6 : typeof value !== 'object') return;
    const forms = formsOf(root, schemas());
    path.push(key);
    if (isRecord(value)) {
      for (const name of Object.keys(value)) visit(value, name, () => propertyOf(forms, name));
    } else if (Array.isArray(value) && (forms.some((form) => form.prefixItems) || isListWithTotals(value))) {
      for (const at of value.keys())
        visit(value, String(at), () => forms.map((form) => itemsOf(form)[at] ?? form.items));
    } else if (value !== null && !forms.some((form) => BINDING.some((keyword) => keyword in form))) {
      const size = write(value).length;
      if (size > (largest?.size ?? 0)) largest = { value: value as Target['value'], parent, path: [...path], size };
    }
    path.pop();
  };
  visit(holder, 'root', () => [root]);
  return largest;
}

function sliceItems(items: string[], room: number, mostRoom: number, where: string): CutJson['slices'] {
  const slices: CutJson['slices'] = [];
  for (const [at, item] of items.entries()) {
    if (item.length > mostRoom) throw new TooLarge(`Item ${at}${where}`);
    const last = slices.at(-1);
    if (!last || last.text.length + 1 + item.length > room) slices.push({ text: item, count: 1 });
    else Object.assign(last, { text: `${last.text},${item}`, count: last.count + 1 });
  }
  return slices;
}

function sliceText(whole: string, room: number): CutJson['slices'] {
  const slices: CutJson['slices'] = [];
  for (let rest = whole; rest;) {
    const head = headOf(rest, room, (text) => JSON.stringify(text).length - 2);
    slices.push({ text: JSON.stringify(head).slice(1, -1), count: head.length });
    rest = rest.slice(head.length);
  }
  return slices;
}

/** Fills each part up to `room` characters, or up to `most` for one item. Changes `body.value`. Throws `TooLarge`. */
export function cutJson({ value, write }: JsonBody, schema: JsonSchema, room: number, most: number): CutJson {
  const holder = { root: value };
  const target = findLargest(holder, write, schema);
  if (!target) throw new TooLarge('The result');
  const mark = randomUUID();
  const isText = typeof target.value === 'string';
  put(target.parent as Record<string, unknown>, target.path.at(-1)!, isText ? mark : [mark]);
  const [before, after] = write(holder.root).split(isText ? mark : `"${mark}"`) as [string, string];
  const frame = before.length + after.length;
  const where = target.path.length > 1 ? ` of ${target.path.slice(1).join('.').slice(0, 60)}` : '';
  // With hardly any room left, the rest of the result would be sent again for every few characters.
  if (frame > most * 0.9) throw new TooLarge(`What is outside the ${isText ? 'text' : 'list'}${where}`);
  const sliceRoom = Math.max(room - frame, Math.floor((most - frame) / 2));
  const slices =
    typeof target.value === 'string'
      ? sliceText(target.value, sliceRoom)
      : sliceItems(
          target.value.map((item) => write(item)),
          sliceRoom,
          most - frame,
          where,
        );
  return { before, after, slices, unit: `${isText ? 'characters' : 'items'}${where}` };
}
