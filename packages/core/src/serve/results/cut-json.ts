// Cuts JSON at its largest array or string, or at several in turn. The rest of it is repeated around each slice.
import { randomUUID } from 'node:crypto';
import { isRecord, type JsonSchema } from '../../api/json.js';
import { put } from '../../call/class-facts.js';
import { headOf } from './cut-text.js';
import type { JsonBody } from './json-body.js';
import { formsOf, itemsOf, propertyOf } from './schema-paths.js';

/** A slice of a string or an array that has one of these might not be valid. */
const BINDING = ['pattern', 'format', 'enum', 'const', 'minLength', 'contentEncoding', 'contains'];
const MOST_TARGETS = 50;

export interface CutJson {
  /** `before + slice.text + after` is JSON. */
  before: string;
  after: string;
  /** `left` says what comes after it, such as `160 items of rows`. The last has none. */
  slices: { text: string; left?: string }[];
  /** The text of a slice that holds nothing. */
  blank: string;
}

interface Piece {
  text: string;
  count: number;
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

/** The arrays and strings that may be cut, and take `least` characters or more, in the order of the text. */
function findTargets(holder: { root: unknown }, write: JsonBody['write'], root: JsonSchema, least: number): Target[] {
  const targets: Target[] = [];
  const path: string[] = [];
  const visit = (parent: object, key: string, schemas: () => unknown[]): void => {
    const value: unknown = Reflect.get(parent, key);
    // JSON writes a character as six at most.
    if (typeof value === 'string' ? value.length < least / 6 : typeof value !== 'object') return;
    const forms = formsOf(root, schemas());
    path.push(key);
    if (isRecord(value)) {
      for (const name of Object.keys(value)) visit(value, name, () => propertyOf(forms, name));
    } else if (Array.isArray(value) && (forms.some((form) => form.prefixItems) || isListWithTotals(value))) {
      for (const at of value.keys())
        visit(value, String(at), () => forms.map((form) => itemsOf(form)[at] ?? form.items));
    } else if (value !== null && !forms.some((form) => BINDING.some((keyword) => keyword in form))) {
      const size = write(value).length;
      if (size >= least) targets.push({ value: value as Target['value'], parent, path: [...path], size });
    }
    path.pop();
  };
  visit(holder, 'root', () => [root]);
  return targets;
}

function sliceItems(items: string[], room: number, mostRoom: number, where: string): Piece[] {
  const slices: Piece[] = [];
  for (const [at, item] of items.entries()) {
    if (item.length > mostRoom) throw new TooLarge(`Item ${at}${where}`);
    const last = slices.at(-1);
    if (!last || last.text.length + 1 + item.length > room) slices.push({ text: item, count: 1 });
    else Object.assign(last, { text: `${last.text},${item}`, count: last.count + 1 });
  }
  return slices;
}

function sliceText(whole: string, room: number): Piece[] {
  const slices: Piece[] = [];
  for (let rest = whole; rest;) {
    const head = headOf(rest, room, (text) => JSON.stringify(text).length - 2);
    slices.push({ text: JSON.stringify(head).slice(1, -1), count: head.length });
    rest = rest.slice(head.length);
  }
  return slices;
}

const whereIs = ({ path }: Target): string => (path.length > 1 ? ` of ${path.slice(1).join('.').slice(0, 60)}` : '');

/** The largest target, if the rest can be repeated around it, and otherwise the others too. Throws `TooLarge`. */
function chooseTargets(all: Target[], length: number, most: number): Target[] {
  const bySize = all.toSorted((a, b) => b.size - a.size);
  for (const chosen of [bySize.slice(0, 1), bySize.slice(0, MOST_TARGETS)]) {
    const frame = chosen.reduce((rest, { size }) => rest - size + '[]'.length, length);
    // With hardly any room left, the rest of the result would be sent again for every few characters.
    if (frame <= most * 0.9) return all.filter((target) => chosen.includes(target));
  }
  throw new TooLarge('What is outside its lists and long texts');
}

/** Fills each part up to `room` characters, or up to `most` for one item. Changes `body.value`. Throws `TooLarge`. */
export function cutJson({ value, write }: JsonBody, schema: JsonSchema, room: number, most: number): CutJson {
  const holder = { root: value };
  const targets = chooseTargets(findTargets(holder, write, schema, most / 10), write(value).length, most);
  const mark = randomUUID();
  for (const { value: cut, parent, path } of targets) {
    put(parent as Record<string, unknown>, path.at(-1)!, typeof cut === 'string' ? mark : [`${mark}[]`]);
  }
  // A list's mark has quotes that are not to stay.
  const around = write(holder.root).replaceAll(`"${mark}[]"`, mark).split(mark);
  const frame = around.join('').length;
  const between = around.slice(1, -1);
  const sliceRoom = Math.max(room - frame, Math.floor((most - frame) / 2));
  const amountOf = (target: Target, count = target.value.length): string =>
    `${count} ${typeof target.value === 'string' ? 'characters' : 'items'}${whereIs(target)}`;

  const slices = targets.flatMap((target, at) => {
    const { value: cut } = target;
    const pieces =
      typeof cut === 'string'
        ? sliceText(cut, sliceRoom)
        : sliceItems(
            cut.map((item) => write(item)),
            sliceRoom,
            most - frame,
            whereIs(target),
          );
    let count = cut.length;
    return pieces.map((piece) => {
      count -= piece.count;
      const [next, later] = [
        ...(count > 0 ? [amountOf(target, count)] : []),
        ...targets.slice(at + 1, at + 3).map((each) => amountOf(each)),
      ];
      return { text: between.toSpliced(at, 0, piece.text).join(''), left: later ? `${next} and other lists` : next };
    });
  });
  return { before: around[0]!, after: around.at(-1)!, slices, blank: between.join('') };
}
