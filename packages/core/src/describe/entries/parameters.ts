import { type Problem, ProjectError } from '../../api/errors/problem.js';
import type { ToolEntry } from '../../catalog/catalog.js';
import { isFileShape } from '../../catalog/file-argument.js';
import type { Parameter } from '../../catalog/parameter.js';
import { dereference, type Field, mustBeGiven, type ObjectShape, type Shape } from '../../catalog/shape.js';
import type { SourceType } from '../source.js';
import type { Selected } from '../select/select.js';
import type { ReadParameter, ReadSignature } from './signature.js';
import { isOptional, type Obstacle } from '../types/obstacles.js';
import { admitsUndefined, type Direction } from '../types/reading.js';
import type { Shapes } from '../types/shapes.js';

const LEAVE_OUT = 'or leave the method out with @McpIgnore().';

const FIXES: Record<Obstacle['code'], string> = {
  'unsupported-type': `Make it optional, change its type, ${LEAVE_OUT}`,
  'unresolved-type':
    "Mend the import, or install the types that it needs. Node's own, such as Buffer, are in @types/node.",
  'unreachable-class': 'Export the class.',
  'duplicate-argument': 'Rename one of them.',
};

function problemOf({ code, path, what, location }: Obstacle, parameter?: ReadParameter): Problem {
  const subject = parameter
    ? `Parameter "${parameter.source.name}${path}"`
    : `The result${path && `'s "${path.replace(/^\./, '')}"`}`;
  const why = code !== 'unsupported-type' ? '' : `, which ${parameter ? 'a model cannot send' : 'JSON cannot hold'}`;
  const isResult = !parameter && code === 'unsupported-type';
  const fix = isResult ? `Change the return type, or give the tool "convert", ${LEAVE_OUT}` : FIXES[code];
  const place = parameter?.source.location;
  const declared =
    location && path ? ` It is declared in line ${location.line} of ${location.file.replace(/.*[\\/]/, '')}.` : '';
  return { code, ...(place && { location: place }), message: `${subject} is ${what}${why}.${declared}`, fix };
}

/** On a route the application runs a class's rules itself, so we need not reach the class. */
function obstacleIn(type: SourceType, direction: Direction, isRoute: boolean, shapes: Shapes): Obstacle | undefined {
  const obstacles = shapes.obstacles[direction];
  const fault = obstacles.find(type, 'blocked') ?? obstacles.find(type, 'faulty');
  return fault ?? (isRoute ? undefined : obstacles.find(type, 'unreached'));
}

function withheld({ source }: ReadParameter): Problem {
  const message = `Parameter "${source.name}" is required, but nothing supplies it.`;
  return { code: 'unsupplied-parameter', location: source.location, message, fix: `Make it optional, ${LEAVE_OUT}` };
}

/** The parameters that the model supplies. An optional one that cannot travel is not among them. */
function offeredOf(
  { route, record }: Selected,
  { parameters, result, args }: ReadSignature,
  shapes: Shapes,
): ReadParameter[] {
  const problems = args?.unknown() ?? [];
  const offered = parameters.filter((parameter) => {
    const { value } = parameter;
    if (!value) return false;
    if (value.hidden && !isOptional(value) && !route) problems.push(withheld(parameter));
    const obstacle = value.hidden ? undefined : obstacleIn(value.source.type, 'input', !!route, shapes);
    const isExcused = obstacle?.code === 'unsupported-type' && isOptional(value);
    if (obstacle && !isExcused) problems.push(problemOf(obstacle, parameter));
    return !value.hidden && !obstacle;
  });
  const inResult = result && !route && !record.mcpTool?.output && obstacleIn(result, 'output', false, shapes);
  if (inResult) problems.push(problemOf(inResult));
  if (problems.length > 0) throw new ProjectError(problems);
  return offered;
}

/** A flattened object has no schema of its own to hold these. */
const OBJECT_RULES = /^(m(in|ax)Properties|required|propertyNames|dependent\w+|not|if|(all|any|one)Of)$/;

function flattenedRule({ source: { name, location } }: ReadParameter): Problem {
  const message = `Parameter "${name}" has a rule for the whole object, which flattening it would lose.`;
  return { code: 'flattened-rule', location, message, fix: 'Keep it nested with @McpArg({ name }).' };
}

function bind(parameter: ReadParameter, field: Field, isAlone: boolean, shapes: Shapes): Parameter {
  const { source, named } = parameter;
  const object = dereference(field.shape, shapes.types);
  if (source.rest) return { from: 'argument', field, rest: true };
  if (object.kind !== 'object' || field.shape.kind !== 'ref' || named || isFileShape(object))
    return { from: 'argument', field };
  const isOpen = field.required || !object.fields.some(mustBeGiven);
  const isFlat = source.destructured || (isAlone && isOpen && (object.fields.length > 0 || !object.rest));
  if (!isFlat) return { from: 'argument', field };
  if (Object.keys(field.schema ?? {}).some((key) => OBJECT_RULES.test(key)))
    throw new ProjectError(flattenedRule(parameter));
  if (field.required) return { from: 'flattened', object: field.shape };
  const isDemanding = object.fields.some(({ demanded }) => demanded);
  const loosened = isDemanding ? shapes.withoutDemands(object, 'The whole object may be left out.') : field.shape;
  return { from: 'flattened', object: loosened, optional: true };
}

/** A parameter that the model does not supply. */
function unoffered({ injected, source }: ReadParameter): Parameter {
  if (injected !== 'caller') return { from: injected ?? 'nothing' };
  return {
    from: injected,
    name: source.name,
    ...((source.optional || admitsUndefined(source.type)) && { optional: true }),
  };
}

/** With `input`, the first parameter that is not injected receives the parsed arguments. */
function aroundInput({ parameters }: ReadSignature, shapes: Shapes): Parameter[] {
  const [taker, ...others] = parameters.filter(({ value }) => value);
  const starved = others.filter(({ value }) => !isOptional(value!));
  if (starved.length > 0) throw new ProjectError(starved.map(withheld));
  const isTyped = taker && !taker.value!.hidden && !obstacleIn(taker.value!.source.type, 'input', true, shapes);
  const input: Parameter = {
    from: 'input',
    ...(isTyped && { shape: shapes.shape(taker.value!.source.type, 'input') }),
  };
  const bound = parameters.map((each): Parameter => (each === taker ? input : unoffered(each)));
  return taker ? bound : [...bound, input];
}

function checkNames(parameters: Parameter[], shapes: Shapes): void {
  const names = parameters.flatMap((parameter) => {
    if (parameter.from === 'flattened') return (dereference(parameter.object, shapes.types) as ObjectShape).fields;
    return parameter.from === 'argument' ? parameter.field : [];
  });
  const repeated = names.find(({ name }, index) => names.findIndex((other) => other.name === name) < index);
  if (!repeated) return;
  const fix = 'Rename one, or keep an object nested with @McpArg({ name }).';
  throw new ProjectError({ code: 'duplicate-argument', message: `Two arguments are named "${repeated.name}".`, fix });
}

function resultOf({ result }: ReadSignature, shapes: Shapes): Shape {
  return result ? shapes.shape(result, 'output') : { kind: 'any' };
}

/** Where each parameter gets its value, and what the method returns. Throws if it cannot be described. */
export function describeSignature(
  selected: Selected,
  signature: ReadSignature,
  shapes: Shapes,
): Pick<ToolEntry, 'parameters' | 'result' | 'route'> {
  const hasInput = !!selected.record.mcpTool?.input;
  const offered = offeredOf(selected, hasInput ? { ...signature, parameters: [] } : signature, shapes);
  const fields = new Map(offered.map((parameter) => [parameter, shapes.field(parameter.value!, 'input')]));
  if (selected.route) {
    const described = [...fields].map(([parameter, field]) => ({ ...parameter, field }));
    const { parameters, route } = selected.route.assemble(described, shapes.types, shapes);
    const isKnown = signature.result && !obstacleIn(signature.result, 'output', true, shapes);
    const result = resultOf(isKnown ? signature : { parameters: [] }, shapes);
    return { parameters: hasInput ? [{ from: 'input' }] : parameters, result, route };
  }
  const parameters = hasInput
    ? aroundInput(signature, shapes)
    : signature.parameters.map((parameter): Parameter => {
        const field = fields.get(parameter);
        return field ? bind(parameter, field, fields.size === 1, shapes) : unoffered(parameter);
      });
  checkNames(parameters, shapes);
  return { parameters, result: resultOf(signature, shapes) };
}
