// The one way to pick a union's member: for the check, repair, the refusal, hydration and results.
import { isRecord } from '../api/json.js';
import { type Field, mustBeGiven, type ObjectShape, type TypeTable } from '../catalog/shape.js';
import { isLeaf, leafType } from './leaves.js';
import { type AnyShape, isContainer, membersOf, type UnionMember } from './type-graph.js';

type Plain = Record<string, unknown>;

/** The property whose literals tell all the objects of a union apart. */
export interface Tag {
  name: string;
  values: unknown[];
}

/** How a value that is no JSON is looked at. */
export interface View {
  property(field: Field): unknown;
  /** Points for being an instance of the member's class. */
  kinship(member: ObjectShape): number;
}

export interface Union {
  /** In the order in which they get a value that several take. */
  members: UnionMember[];
  tag?: Tag;
  /** Several members may have to be tried on one array or object. */
  isAmbiguous: boolean;
  /** The members that this JSON could fit, in that order. */
  possible(json: unknown): UnionMember[];
  /** The members that hold what this array or object does, the likeliest first, though it may fit none. */
  intended(value: unknown, view?: View): UnionMember[];
}

export const ownValue = (value: Plain, key: string): unknown => (Object.hasOwn(value, key) ? value[key] : undefined);

/** The literals of a field that has nothing else. */
function literalsOf(field: Field, types: TypeTable): unknown[] | undefined {
  const members = membersOf(field.shape, types);
  return members.every((member) => member.kind === 'enum') ? members.flatMap(({ values }) => values) : undefined;
}

function findTag(
  objects: UnionMember[],
  types: TypeTable,
): (Tag & { owners: Map<unknown, UnionMember[]> }) | undefined {
  if (objects.length < 2 || !objects.every((member) => member.kind === 'object')) return undefined;
  for (const { name } of objects[0]!.fields) {
    const each = objects.map((member) => {
      const field = member.fields.find((other) => other.name === name && mustBeGiven(other));
      return field && literalsOf(field, types);
    });
    const values = each.flat();
    if (each.includes(undefined) || new Set(values).size < values.length) continue;
    const owners = new Map(each.flatMap((literals, at) => literals!.map((literal) => [literal, [objects[at]!]])));
    return { name, values, owners };
  }
  return undefined;
}

const TAG_POINTS = 1000;

/** How much an object looks like a member: by the keys that they share, and above all by a tag. */
function planLikeness(member: UnionMember, types: TypeTable): (value: Plain, view?: View) => number {
  if (member.kind !== 'object') return () => 0;
  const fields = member.fields.map((field) => {
    const literals = literalsOf(field, types);
    // A quoted number is a slip that repair puts right.
    return {
      field,
      isTag: literals?.length === 1,
      literals: literals && new Set([...literals, ...literals.map(String)]),
    };
  });
  return (value, view) => {
    let points = view?.kinship(member) ?? 0;
    for (const { field, isTag, literals } of fields) {
      const given = view ? view.property(field) : ownValue(value, field.name);
      if (given === undefined) {
        if (mustBeGiven(field)) points -= 1;
        continue;
      }
      points += 2;
      // A longer list of literals that misses is more often a slip within the right member.
      if (!literals?.has(given)) points -= isTag ? TAG_POINTS : 0;
      // For a result, a smaller member with the right tag must not win: it would drop the other properties.
      else if (!view) points += isTag ? TAG_POINTS : 1;
    }
    return points;
  };
}

function lengthPoints(member: UnionMember, length: number): number {
  if (member.kind !== 'tuple') return 0;
  return length >= member.required && (member.rest || length <= member.items.length) ? 1 : -1;
}

const ranked = (members: UnionMember[], points: number[]): UnionMember[] =>
  [...members.keys()].sort((a, b) => points[b]! - points[a]!).map((at) => members[at]!);

function planUnion(shape: AnyShape, types: TypeTable): Union {
  const rank = (member: UnionMember): number =>
    isLeaf(member) ? (leafType(member).rank ?? 0) : Number(member.kind === 'set' || member.kind === 'map');
  const members = membersOf(shape, types).toSorted((a, b) => rank(a) - rank(b));
  const leaves = members.filter((member) => !isContainer(member));
  const open = leaves.filter(({ kind }) => kind === 'any' || kind === 'protocol');
  const objects = members.filter(({ kind }) => kind === 'object' || kind === 'map');
  const lists = members.filter((member) => isContainer(member) && !objects.includes(member));
  const [forObjects, forLists] = [objects, lists].map((some) => [...some, ...open]);
  const tag = findTag(objects, types);
  const likeness = objects.length > 1 ? objects.map((member) => planLikeness(member, types)) : [];
  const tagged = (json: Plain): UnionMember[] | undefined => tag?.owners.get(ownValue(json, tag.name));
  return {
    members,
    tag,
    isAmbiguous: lists.length > 1 || (objects.length > 1 && !tag),
    possible(json) {
      if (!isRecord(json)) return Array.isArray(json) ? forLists! : leaves;
      return tag && open.length === 0 ? (tagged(json) ?? []) : forObjects!;
    },
    intended(value, view) {
      if (Array.isArray(value) || value instanceof Set) {
        const length = Array.isArray(value) ? value.length : value.size;
        return lists.length < 2
          ? lists
          : ranked(
              lists,
              lists.map((member) => lengthPoints(member, length)),
            );
      }
      if (!isRecord(value)) return [];
      if (objects.length < 2) return objects;
      return (
        (!view && tagged(value)) ||
        ranked(
          objects,
          likeness.map((points) => points(value, view)),
        )
      );
    },
  };
}

const unions = new WeakMap<TypeTable, WeakMap<AnyShape, Union>>();

/** Any shape as a union, if only of itself. */
export function unionOf(shape: AnyShape, types: TypeTable): Union {
  if (!unions.has(types)) unions.set(types, new WeakMap());
  const known = unions.get(types)!;
  if (!known.has(shape)) known.set(shape, planUnion(shape, types));
  return known.get(shape)!;
}

/** The members of a union that hold what this array or object does, the likeliest first. */
export const intendedMembers = (shape: AnyShape, value: unknown, types: TypeTable): UnionMember[] =>
  unionOf(shape, types).intended(value);
