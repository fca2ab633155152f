import type { Parameter } from '../../catalog/parameter.js';
import type { RouteAddress } from '../../catalog/route.js';
import type { RoutePlace } from '../../catalog/route-call.js';
import { dereference, type Field, type ObjectShape, type Ref, type TypeTable } from '../../catalog/shape.js';
import { parsePath, variablesOf } from '../../call/routes/path-pattern.js';
import { type RequestInput, unsupportedRoute } from './request-input.js';

/** An input once the parsers have spoken. */
export interface DescribedInput extends RequestInput {
  field: Field;
  /** `@McpArg({ name })` keeps it nested. */
  named: boolean;
}

const keyOf = ({ name, sentAs }: Field): string => sentAs ?? name;

function objectOf({ shape }: Field, types: TypeTable): ObjectShape | undefined {
  const found = dereference(shape, types);
  return found.kind === 'object' ? found : undefined;
}

/** Whatever the parser lists say, since the signature has no word on these. */
function fillFromDocumentation({ field, documented }: DescribedInput): void {
  if (documented?.description) field.description ??= documented.description;
  const { type: _type, ...keywords } = documented?.schema ?? {};
  if (Object.keys(keywords).length > 0 && !field.schema && field.shape.kind !== 'enum') field.schema = keywords;
}

/** One input for each path variable, also where one parameter takes them all. */
function splitPath(input: DescribedInput, address: RouteAddress, types: TypeTable): DescribedInput[] {
  if (input.place.in !== 'path') return [input];
  const variables = variablesOf(parsePath(address.path));
  const keyed: DescribedInput[] =
    input.place.key !== undefined
      ? [input]
      : (objectOf(input.field, types)?.fields ?? [])
          .filter((field) => variables.some(({ name }) => name === keyOf(field)))
          .map((field) => ({ ...input, named: false, field: { ...field }, place: { in: 'path', key: keyOf(field) } }));
  for (const { field, place } of keyed) {
    // A variable that this path lacks may be in a module's path or in the prefix.
    const variable = variables.find(({ name }) => name === place.key);
    if (variable && !variable.optional) field.required = true;
    if (field.name === '0' || field.name === '*') field.name = place.key!;
    if (field.required && field.schema?.default !== undefined) field.schema = { ...field.schema, default: undefined };
  }
  return keyed;
}

function canFlatten({ field, place, named }: DescribedInput, types: TypeTable): boolean {
  const object = place.key === undefined && !named ? objectOf(field, types) : undefined;
  if (!object || (object.rest && object.fields.length === 0)) return false;
  return field.required || object.fields.every(({ required }) => !required);
}

/** Two parameters may read one key, such as `@Query('page')` beside a query DTO that has `page`. */
function withoutRepeats(inputs: DescribedInput[], types: TypeTable): DescribedInput[] {
  const has = (other: DescribedInput, { key }: RoutePlace): boolean =>
    other.place.key === undefined && !!objectOf(other.field, types)?.fields.some((field) => keyOf(field) === key);
  return inputs.filter(({ place, field }, index) => {
    const peers = inputs.map((other, at) => ({ other, at })).filter(({ other }) => other.place.in === place.in);
    const isSame = (other: DescribedInput): boolean =>
      other.place.key === place.key && (place.key !== undefined || other.field.shape === field.shape);
    return !peers.some(({ other, at }) => (at < index && isSame(other)) || has(other, place));
  });
}

/** A DTO stays nested if one of its names is taken. Its own name may then collide with another DTO's property. */
function chooseFlat(inputs: DescribedInput[], types: TypeTable): Set<DescribedInput> {
  const flat = new Set(inputs.filter((input) => canFlatten(input, types)));
  const namesOf = (input: DescribedInput): string[] =>
    flat.has(input) ? objectOf(input.field, types)!.fields.map(({ name }) => name) : [input.field.name];
  const collides = (input: DescribedInput): boolean =>
    inputs.some((other) => other !== input && namesOf(other).some((name) => namesOf(input).includes(name)));
  for (let colliding; (colliding = [...flat].filter(collides)).length > 0;) {
    for (const input of colliding) flat.delete(input);
  }
  return flat;
}

/** An argument whose name is taken gets its name in the code, or else its place in front. */
function nameApart(inputs: DescribedInput[], taken: Set<string>): void {
  const rank = ({ named, place }: DescribedInput): number => (named ? 0 : place.in === 'path' ? 1 : 2);
  for (const { field, source, place, named } of inputs.toSorted((a, b) => rank(a) - rank(b))) {
    const own = source.destructured && !named && place.key === undefined ? [place.in] : [field.name, source.name];
    let name = own.find((each) => !taken.has(each)) ?? `${place.in}_${own[0]}`;
    while (taken.has(name)) name += '_';
    taken.add((field.name = name));
  }
}

/** The parameters of a route's entry. */
export function argumentsOfRoute(described: DescribedInput[], address: RouteAddress, types: TypeTable): Parameter[] {
  for (const input of described) {
    fillFromDocumentation(input);
    if ((input.place.in === 'header' || input.place.in === 'file') && !input.named) input.field.name = input.place.key!;
  }
  const inputs = withoutRepeats(
    described.flatMap((input) => splitPath(input, address, types)),
    types,
  );
  const lost = variablesOf(parsePath(address.path)).find(
    ({ name, optional }) => !optional && !inputs.some(({ place }) => place.in === 'path' && place.key === name),
  );
  if (lost) throw unsupportedRoute(`needs the path variable "${lost.name}", which a parser keeps from the model`);

  const flat = chooseFlat(inputs, types);
  const taken = [...flat].flatMap(({ field }) => objectOf(field, types)!.fields.map(({ name }) => name));
  nameApart(
    inputs.filter((input) => !flat.has(input)),
    new Set(taken),
  );
  const pathFirst = inputs.toSorted((a, b) => Number(b.place.in === 'path') - Number(a.place.in === 'path'));
  return pathFirst.map((input): Parameter => {
    const { field, place } = input;
    if (!flat.has(input)) return { from: 'argument', field, place };
    return { from: 'flattened', object: field.shape as Ref, place, ...(!field.required && { optional: true }) };
  });
}
