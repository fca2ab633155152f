import { typeClasses } from '../../catalog/class-path.js';
import { lineage, memberRecord, ownRecord, type ValueRecord } from '../../api/decorators/records.js';
import type { Class } from '../../api/json.js';
import type { Libraries } from '../../catalog/libraries.js';
import { askOfParameter, sayExposed } from '../plugins/chain.js';
import type { DecoratorUse } from '../../api/parser.js';
import type { SourceClass, SourceObject, SourceProperty, SourceType } from '../source.js';
import type { ClassTable } from './classes.js';
import { memberMarkProblems } from '../select/mark-options.js';
import { isOurs, showsIgnore, sourceLineage } from '../select/marks.js';
import { sourceOf } from '../select/select.js';
import type { DescribeState } from '../state.js';
import { createOwnSchemas } from './own-schema.js';
import { parameterInfo, type Place } from './parameter-info.js';
import * as reading from './reading.js';
import type { Direction, ObjectReading, ValueReading } from './reading.js';

/** Packages whose decorators neither check nor change a value. */
const INERT =
  /^(@nestjs\/(swagger|graphql|mongoose)|@?tsoa(\/.*)?|typeorm|type-graphql|@mikro-orm\/.*|sequelize-typescript)$/;

function isRule(decorator: DecoratorUse, direction: Direction): boolean {
  if (decorator.name === 'McpIgnore' && isOurs(decorator)) return false;
  return !INERT.test(decorator.from ?? '') && (direction === 'input' || decorator.from !== 'class-validator');
}

function classesOf(object: SourceObject): SourceClass[] {
  return [...new Set([object.class, ...object.properties.map(({ declaredIn }) => declaredIn)])].filter(
    (each) => !!each,
  );
}

/** What our decorators said of a property, in the class's body or on the constructor parameter that declares it. */
function propertyRecord(owner: Class, declared: SourceClass, name: string): ValueRecord {
  const inConstructors = lineage(owner).map((each) => {
    const parameters = ownRecord(each)?.members.get('constructor')?.parameters;
    const source = parameters && sourceLineage(declared).find((base) => base.name === each.name);
    return source && parameters[source.constructorParameters().indexOf(name)];
  });
  return Object.assign({}, ...inConstructors.toReversed(), memberRecord(owner, name));
}

/** Asks the parsers of every property that the served methods reach, once for each type and direction. */
export class TypeReader {
  readonly #work: DescribeState;
  readonly #classes: ClassTable;
  readonly #ownSchema = createOwnSchemas();
  readonly #readings = reading.byDirection(() => new Map<SourceObject, ObjectReading | undefined>());
  readonly #queue: [SourceObject, Direction][] = [];
  #libraries: Libraries = {};

  constructor(state: DescribeState, classes: ClassTable) {
    this.#work = state;
    this.#classes = classes;
  }

  readonly readings: reading.Readings = (object, direction) => this.#readings[direction].get(object)!;

  /** Asks the parsers of one parameter or property. */
  ask(source: ValueReading['source'], place: Place, subject: string): ValueReading {
    const info = parameterInfo(source, place, this.#ownSchema);
    const answers = askOfParameter(this.#work.chains, info, subject);
    return { source, answers, subject, hidden: showsIgnore(source) || sayExposed(answers, false).length > 0 };
  }

  /** Notes a type, for `readAll` to read. */
  want(type: SourceType, direction: Direction): void {
    for (const object of reading.objectsIn(type)) this.#want(object, direction);
  }

  async readAll(): Promise<void> {
    // A class that is not exported waits until nothing else is left, since another type may yet lead to it.
    let waiting: [SourceObject, Direction][] = [];
    const isLost = ([object]: [SourceObject, Direction]): boolean => !!object.class && !this.#classes.get(object.class);
    while (this.#queue.length + waiting.length > 0) {
      const wanted = this.#queue.splice(0);
      for (const [object] of wanted) for (const declared of classesOf(object)) await this.#classes.import(declared);
      const all = [...waiting, ...wanted];
      waiting = all.every(isLost) ? [] : all.filter(isLost);
      const late = new Set(waiting);
      for (const item of all) if (!late.has(item)) this.#read(...item);
    }
  }

  #want(object: SourceObject, direction: Direction): void {
    if (this.#readings[direction].has(object)) return;
    this.#readings[direction].set(object, undefined);
    this.#queue.push([object, direction]);
  }

  /** Follows a property's metadata to the classes in its type that are not exported. */
  #reachThrough({ name: property, type }: SourceProperty, declaredIn: SourceClass | undefined): void {
    const from = this.#classes.get(declaredIn);
    if (!from) return;
    for (const { class: declared } of reading.objectsIn(type)) {
      if (!declared || declared.exportName || this.#classes.get(declared)) continue;
      this.#classes.try(declared, from, { property });
      if (!this.#libraries.transformerStorage) this.#libraries = this.#classes.libraries();
      for (const index of typeClasses(from.target, property, this.#libraries).keys()) {
        this.#classes.try(declared, from, { property, type: index }, this.#libraries);
      }
    }
  }

  #read(object: SourceObject, direction: Direction): void {
    const result: ObjectReading = { values: [], reached: this.#classes.get(object.class) };
    for (const property of reading.travelling(object, direction)) {
      const declared = object.class ?? property.declaredIn;
      const owner = this.#classes.get(declared)?.target;
      const record = owner && propertyRecord(owner, declared!, property.name);
      const place = { kind: 'property', direction, owner, record, class: declared && sourceOf(declared) } as const;
      const subject = `${object.name ?? declared?.name ?? 'An object'}.${property.name}`;
      const wrong = owner ? memberMarkProblems(owner, property.name) : [];
      this.#work.problems.push(...wrong.map((problem) => ({ ...problem, subject, location: property.location })));
      const value = this.ask(property, place, subject);
      value.hidden ||= !!record?.ignore;
      result.values.push(value);
      this.#reachThrough(property, declared);
    }
    if (object.class) {
      const sources = [...sourceLineage(object.class), ...object.properties];
      this.#classes.noteUses(object.class, sources);
      const hasRules = sources.some(({ decorators }) => decorators.some((each) => isRule(each, direction)));
      if (hasRules && !result.reached) result.unreached = object.class.name;
    }
    this.#readings[direction].set(object, result);
    for (const below of reading.objectsBelow(object, result)) this.#want(below, direction);
  }
}
