// Records the questions that are asked of a graph of lazy objects, and plays the answers back in a later process. At the
// first question that differs, the real graph is asked all the earlier ones again, and takes over. So it always sees
// what it would have seen with no tape.
import { isDeepStrictEqual } from 'node:util';
import { ProjectError } from '@class2mcp/core/internal';

/** A primitive as it is, or an object's number in brackets. */
type Value = unknown;
type Member = { key: string; kind: 'value' | 'getter' | 'function'; enumerable: boolean };
/** An array has no members. Only a member of the kind `value` has a value. */
type Node = [members: Member[] | undefined, values: Value[]];
/** `args` is JSON. `nodes` are the objects that this answer is the first to reach. */
export type Turn = [target: number, key: string, args: string, answer: Value, nodes: Node[]];

const ROOT = -1;

const kindOf = (descriptor: PropertyDescriptor): Member['kind'] =>
  'get' in descriptor ? 'getter' : typeof descriptor.value === 'function' ? 'function' : 'value';

/** The real graph, with its objects numbered in the order in which answers reach them. */
class Original {
  readonly #root: object;
  readonly #objects: object[] = [];
  readonly #numbers = new Map<object, number>();
  readonly #layouts = new Map<string, Member[]>();

  constructor(root: object) {
    this.#root = root;
  }

  ask(target: number, key: string, args: string): Turn {
    const holder = (target === ROOT ? this.#root : this.#objects[target]) as Record<string, unknown>;
    const given = args && JSON.parse(args, (_, value) => (value?.$ === undefined ? value : this.#objects[value.$]));
    const member = holder[key];
    const first = this.#objects.length;
    const answer = this.#encode(typeof member === 'function' ? member.apply(holder, given || []) : member);
    const nodes: Node[] = [];
    for (let at = first; at < this.#objects.length; at++) nodes.push(this.#nodeOf(this.#objects[at]!));
    return [target, key, args, answer, nodes];
  }

  #encode(value: unknown): Value {
    if (typeof value !== 'object' || value === null) return value;
    if (!this.#numbers.has(value)) this.#numbers.set(value, this.#objects.push(value) - 1);
    return [this.#numbers.get(value)];
  }

  #nodeOf(object: object): Node {
    if (Array.isArray(object)) return [undefined, object.map((item) => this.#encode(item))];
    const members: Member[] = [];
    const values: Value[] = [];
    let layout = '';
    for (const key of Object.getOwnPropertyNames(object)) {
      const descriptor = Object.getOwnPropertyDescriptor(object, key)!;
      const kind = kindOf(descriptor);
      members.push({ key, kind, enumerable: descriptor.enumerable! });
      values.push(kind === 'value' ? this.#encode(descriptor.value) : undefined);
      layout += `${key.length} ${key}${kind}${descriptor.enumerable}`;
    }
    // Objects of one layout share its list, which is then stored once.
    if (!this.#layouts.has(layout)) this.#layouts.set(layout, members);
    return [this.#layouts.get(layout), values];
  }
}

export class Tape<Root extends object> {
  readonly turns: Turn[];
  readonly #open: () => Root;
  readonly #copies: object[] = [];
  readonly #numbers = new Map<unknown, number>();
  #position = 0;
  #original: Original | undefined;
  #failure: ProjectError | undefined;

  /** `open` is called at the first question that `turns` does not answer. */
  constructor(open: () => Root, turns: Turn[] = []) {
    this.#open = open;
    this.turns = turns;
  }

  get hasBegun(): boolean {
    return this.#position > 0;
  }

  /** A method of the root. It takes JSON and objects from earlier answers, and gives arrays and plain objects. */
  method<Key extends keyof Root & string>(key: Key): Root[Key] {
    const numbered = (_: string, value: unknown): unknown =>
      this.#numbers.has(value) ? { $: this.#numbers.get(value) } : value;
    return ((...args: unknown[]) => this.#ask(ROOT, key, JSON.stringify(args, numbered))) as Root[Key];
  }

  #ask(target: number, key: string, args = ''): unknown {
    let turn = this.turns[this.#position];
    if (turn?.[0] !== target || turn[1] !== key || turn[2] !== args) {
      turn = (this.#original ??= this.#catchUp()).ask(target, key, args);
      this.turns.push(turn);
    }
    this.#position++;
    const [, , , answer, nodes] = turn;
    const first = this.#copies.length;
    for (const [members] of nodes) {
      const copy = members ? {} : [];
      // Only an object with something left to ask is ever handed back.
      if (members?.some(({ kind }) => kind === 'function')) this.#numbers.set(copy, this.#copies.length);
      this.#copies.push(copy);
    }
    nodes.forEach((node, at) => this.#fill(first + at, node));
    return this.#decode(answer);
  }

  #catchUp(): Original {
    if (this.#failure) throw this.#failure;
    this.turns.length = this.#position;
    const original = new Original(this.#open());
    for (const turn of this.turns) {
      if (isDeepStrictEqual(original.ask(turn[0], turn[1], turn[2]), turn)) continue;
      this.turns.length = 0;
      const message = 'The sources changed while they were being read.';
      throw (this.#failure = new ProjectError({ code: 'sources-changed', message, fix: 'Run the command again.' }));
    }
    return original;
  }

  #decode(value: Value): unknown {
    return Array.isArray(value) ? this.#copies[value[0]] : value;
  }

  #fill(number: number, [members, values]: Node): void {
    const copy = this.#copies[number] as Record<string, unknown> & unknown[];
    if (!members) {
      for (const value of values) copy.push(this.#decode(value));
      return;
    }
    members.forEach(({ key, kind, enumerable }, at) => {
      const value = kind === 'value' ? this.#decode(values[at]) : this.#askOnce(number, key);
      if (kind === 'getter')
        Object.defineProperty(copy, key, { get: value as () => unknown, enumerable, configurable: true });
      else if (enumerable && key !== '__proto__') copy[key] = value;
      else Object.defineProperty(copy, key, { value, enumerable, configurable: true, writable: true });
    });
  }

  /** A member's arguments must be JSON. */
  #askOnce(number: number, key: string): (...given: unknown[]) => unknown {
    let known: Map<string, unknown> | undefined;
    return (...given) => {
      const args = given.length > 0 ? JSON.stringify(given) : '';
      if (!known?.has(args)) (known ??= new Map()).set(args, this.#ask(number, key, args));
      return known!.get(args);
    };
  }
}
