import type { Location } from '../../api/errors/problem.js';
import { winner } from '../plugins/chain.js';
import type { SourceObject, SourceType } from '../source.js';
import * as reading from './reading.js';
import type { Direction, Readings, ValueReading } from './reading.js';

/** What keeps a type from travelling, and the way to it. */
export interface Obstacle {
  code: 'unsupported-type' | 'unresolved-type' | 'unreachable-class' | 'duplicate-argument';
  /** `.lines[].onDone`, or nothing for the type itself. */
  path: string;
  /** Ends the sentence "It is …". */
  what: string;
  location?: Location;
}

/**
 * `blocked`: it has no JSON form, and can be left out where it is optional. `faulty`: a mistake somewhere inside, which
 * nothing excuses. `unreached`: the same, unless the application runs the class's rules itself.
 */
type Finding = 'blocked' | 'faulty' | 'unreached';

function below(step: string, obstacle: Obstacle | undefined, location?: Location): Obstacle | undefined {
  return obstacle && { ...obstacle, path: step + obstacle.path, location: obstacle.location ?? location };
}

function first<T>(items: T[], find: (item: T) => Obstacle | undefined): Obstacle | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

export function wireName({ answers, source }: ValueReading): string {
  return winner<string>(answers, 'name') ?? source.name;
}

export function isOptional({ source }: ValueReading): boolean {
  return source.optional || 'rest' in source || reading.admitsUndefined(source.type);
}

/** Says, for one direction, which types cannot travel. Each object is judged once, however many cycles it is in. */
export class Obstacles {
  readonly #readings: Readings;
  readonly #direction: Direction;
  readonly #found = new Map<SourceObject, Partial<Record<Finding, Obstacle>>>();

  constructor(readings: Readings, direction: Direction) {
    this.#readings = readings;
    this.#direction = direction;
  }

  find(type: SourceType, finding: Finding): Obstacle | undefined {
    this.#settle(type);
    return this.#inType(type, finding);
  }

  /** The properties of an object that travel. */
  offered(object: SourceObject): ValueReading[] {
    const { values } = this.#readings(object, this.#direction);
    const isEmpty = ({ source }: ValueReading): boolean => source.type.kind === 'undefined';
    return values.filter((value) => !value.hidden && !isEmpty(value) && !this.#inType(value.source.type, 'blocked'));
  }

  #settle(type: SourceType): void {
    const fresh = new Set(reading.objectsIn(type).filter((object) => !this.#found.has(object)));
    for (const object of fresh) {
      this.#found.set(object, {});
      const inner = reading.objectsBelow(object, this.#readings(object, this.#direction));
      for (const each of inner) if (!this.#found.has(each)) fresh.add(each);
    }
    const deepestFirst = [...fresh].toReversed();
    for (const finding of ['blocked', 'faulty', 'unreached'] as const) {
      const mark = (object: SourceObject): unknown =>
        !this.#found.get(object)![finding] && (this.#found.get(object)![finding] = this.#inObject(object, finding));
      while (deepestFirst.filter(mark).length > 0);
    }
  }

  #inType(type: SourceType, finding: Finding, above: SourceType[] = []): Obstacle | undefined {
    if (type.kind === 'object') return this.#found.get(type)?.[finding];
    if (above.includes(type)) return undefined;
    const inner = reading.innerTypes(type);
    if (inner.length === 0) return this.#inLeaf(type, finding);
    const look = (sought: Finding, [step, each]: (typeof inner)[number]): Obstacle | undefined =>
      below(step, this.#inType(each, sought, [...above, type]));
    if (type.kind !== 'union') return first(inner, (item) => look(finding, item));
    const members = inner.filter(([, { kind }]) => kind !== 'undefined' && kind !== 'null');
    const open = members.filter((item) => !look('blocked', item));
    if (finding !== 'blocked') return first(open, (item) => look(finding, item));
    return open.length > 0 ? undefined : first(members, (item) => look(finding, item));
  }

  #inLeaf(type: SourceType, finding: Finding): Obstacle | undefined {
    if (type.kind === 'unsupported' && type.unresolved) {
      return finding === 'faulty' ? { code: 'unresolved-type', path: '', what: type.what } : undefined;
    }
    const what =
      (type.kind === 'unsupported' && type.what) ||
      (type.kind === 'context' && 'an McpContext') ||
      (type.kind === 'signal' && 'an AbortSignal') ||
      (type.kind === 'undefined' && this.#direction === 'input' && 'undefined');
    return what && finding === 'blocked' ? { code: 'unsupported-type', path: '', what } : undefined;
  }

  #inObject(object: SourceObject, finding: Finding): Obstacle | undefined {
    const { values, unreached, standIn } = this.#readings(object, this.#direction);
    if (finding === 'unreached' && unreached) {
      const what = `the class ${unreached}, which has rules but is not exported, so they could not be applied`;
      return { code: 'unreachable-class', path: '', what, location: object.class?.location };
    }
    if (standIn) return this.#inType(standIn.type, finding);
    if (object.file) return this.#inLeaf({ kind: 'unsupported', what: `a ${object.name}` }, finding);
    if (finding === 'blocked' && object.opaque && this.#direction === 'input') {
      return { code: 'unsupported-type', path: '', what: `an instance of another package's class ${object.name}` };
    }
    // JSON leaves a function out of a result by itself, and an entity's lazy relation has not been loaded.
    const isDropped = ({ source: { type } }: ValueReading): boolean =>
      this.#direction === 'output' &&
      type.kind === 'unsupported' &&
      (type.what === 'a function' || (type.what === 'a promise' && !!object.class));
    const considered =
      finding === 'blocked'
        ? values.filter((value) => !value.hidden && !isOptional(value) && !isDropped(value))
        : this.offered(object);
    const inRest = object.rest && below('.*', this.#inType(object.rest, finding));
    return (
      first(considered, ({ source }) =>
        below(`.${source.name}`, this.#inType(source.type, finding), source.location),
      ) ??
      (finding === 'faulty' ? this.#repeatedName(considered) : undefined) ??
      (finding === 'blocked' && considered.length > 0 ? undefined : inRest)
    );
  }

  #repeatedName(values: ValueReading[]): Obstacle | undefined {
    const names = new Set<string>();
    const repeated = values.find((value) => names.size === names.add(wireName(value)).size);
    if (!repeated) return undefined;
    const { name, location } = repeated.source;
    const what = `named "${wireName(repeated)}", as another property is`;
    return { code: 'duplicate-argument', path: `.${name}`, what, location };
  }
}
