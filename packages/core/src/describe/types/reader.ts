import { typeClasses } from '../../catalog/class-path.js';
import { lineage, memberRecord, ownRecord, type ValueRecord } from '../../api/decorators/records.js';
import type { Class } from '../../api/json.js';
import type { Libraries } from '../../catalog/libraries.js';
import { DTO_LIBRARIES, dtoHooksOf } from '../../catalog/dto-libraries.js';
import { INERT_PACKAGES } from '../../integrations/inert-packages.js';
import { askOfParameter, sayExposed } from '../plugins/chain.js';
import type { DecoratorUse } from '../../api/parser.js';
import type { SourceClass, SourceObject, SourceProperty, SourceType } from '../source.js';
import type { ClassTable } from './classes.js';
import { memberMarkProblems } from '../select/mark-options.js';
import { isOurs, showsIgnore, sourceLineage } from '../select/marks.js';
import { sourceOf } from '../select/select.js';
import type { DescribeState } from '../state.js';
import { FILE_TYPE } from '../routes/file-type.js';
import { applyArgPaths, pathsThrough, withArgPaths } from './arg-paths.js';
import { type ClassSchemas, classSchemas } from './class-schemas.js';
import { misplacedSupply } from './misplaced-supply.js';
import { askAsRequested, type Schema, withoutWire } from './requested.js';
import { typeOfSchema } from './schema-type.js';
import { createOwnSchemas } from './own-schema.js';
import { parameterInfo, type Place } from './parameter-info.js';
import * as reading from './reading.js';
import type { Direction, ObjectReading, ValueReading } from './reading.js';

function isRule(decorator: DecoratorUse, direction: Direction): boolean {
  if (decorator.name === 'McpIgnore' && isOurs(decorator)) return false;
  const library = DTO_LIBRARIES.find(({ id }) => id === decorator.from);
  return library ? library.directions.includes(direction) : !INERT_PACKAGES.test(decorator.from ?? '');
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
  readonly #state: DescribeState;
  readonly #classes: ClassTable;
  readonly #ownSchema = createOwnSchemas();
  readonly #readings = reading.byDirection(() => new Map<SourceObject, ObjectReading | undefined>());
  readonly #queue: [SourceObject, Direction][] = [];
  readonly #schemas: ClassSchemas;
  #libraries: Libraries = {};

  constructor(state: DescribeState, classes: ClassTable) {
    this.#state = state;
    this.#classes = classes;
    this.#schemas = classSchemas(state.chains);
  }

  readonly readings: reading.Readings = (object, direction) => this.#readings[direction].get(object)!;

  /** Asks the parsers of one parameter or property. With `request`, its type becomes what a route is sent. */
  ask(source: ValueReading['source'], place: Place, subject: string, request?: { schema?: Schema }): ValueReading {
    const about = (asked: ValueReading['source']): ValueReading => {
      const info = parameterInfo(asked, place, this.#ownSchema);
      const answers = askOfParameter(this.#state.chains, info, subject);
      return {
        source: asked,
        info,
        answers,
        subject,
        hidden: showsIgnore(source) || sayExposed(answers, false).length > 0,
      };
    };
    return request ? askAsRequested(source, request.schema, subject, about) : withoutWire(about(source));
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

  /** Looked for again until one that converts properties has been loaded. */
  #rulesLibraries(): Libraries {
    if (!dtoHooksOf(this.#libraries).some((hooks) => hooks.rulesOf)) this.#libraries = this.#classes.libraries();
    return this.#libraries;
  }

  /** Follows a property's metadata to the classes in its type that are not exported. */
  #reachThrough({ name: property, type }: SourceProperty, declaredIn: SourceClass | undefined): void {
    const from = this.#classes.get(declaredIn);
    if (!from) return;
    for (const { class: declared } of reading.objectsIn(type)) {
      if (!declared || declared.exportName || this.#classes.get(declared)) continue;
      this.#classes.try(declared, from, { property });
      const libraries = this.#rulesLibraries();
      for (const index of typeClasses(from.target, property, libraries).keys()) {
        this.#classes.try(declared, from, { property, type: index }, libraries);
      }
    }
  }

  /** What is taken in an object's place: a file argument, or the input of the schema that its class stands for. */
  #readStandIn(object: SourceObject, result: ObjectReading): void {
    const schema = result.reached && this.#schemas.of(result.reached.target);
    result.standIn = object.file ? { type: FILE_TYPE } : schema && typeOfSchema(schema, object.name!);
    result.isParsed = schema && !object.requested;
    if (object.class && !result.reached && this.#schemas.mayHaveOne(object)) result.unreached = object.class.name;
    if (object.base) result.standIn ??= { type: object.base };
    if (result.standIn) result.standIn.type = withArgPaths(result.standIn.type, object.argPaths ?? []);
  }

  #readProperty(object: SourceObject, property: SourceProperty, direction: Direction): ValueReading {
    const declared = object.class ?? property.declaredIn;
    const owner = this.#classes.get(declared)?.target;
    const record = owner && propertyRecord(owner, declared!, property.name);
    const optional = property.optional || reading.admitsUndefined(property.type);
    const holder = { owner, record, class: declared && sourceOf(declared), ofInstance: !!object.class };
    const subject = `${object.name ?? declared?.name ?? 'An object'}.${property.name}`;
    const wrong = owner ? memberMarkProblems(owner, property.name) : [];
    if (record?.mcpArg?.supply) wrong.push(misplacedSupply('a property'));
    this.#state.problems.push(...wrong.map((problem) => ({ ...problem, subject, location: property.location })));
    const value = this.ask(
      property,
      { kind: 'property', direction, optional, ...holder },
      subject,
      object.requested && {},
    );
    value.hidden ||= !!record?.ignore;
    if (object.argPaths) applyArgPaths(value, pathsThrough(value, object.argPaths));
    this.#reachThrough(property, declared);
    return value;
  }

  #read(object: SourceObject, direction: Direction): void {
    const result: ObjectReading = { values: [], reached: this.#classes.get(object.class) };
    if (direction === 'input') this.#readStandIn(object, result);
    const properties = result.standIn ? [] : reading.travelling(object, direction);
    result.values = properties.map((property) => this.#readProperty(object, property, direction));
    if (object.class && !result.standIn) {
      const sources = [...sourceLineage(object.class), ...object.properties];
      this.#classes.noteUses(object.class, sources);
      const hasRules = sources.some(({ decorators }) => decorators.some((each) => isRule(each, direction)));
      if (hasRules && !result.reached) result.unreached = object.class.name;
    }
    this.#readings[direction].set(object, result);
    for (const below of reading.objectsBelow(object, result)) this.#want(below, direction);
  }
}
