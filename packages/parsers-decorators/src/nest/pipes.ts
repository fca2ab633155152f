// What the pipes of one parameter say of the value that is sent.
import type { RouteInput } from '@class2mcp/core';
import { isRecord } from '@class2mcp/core/internal';
import { type InternalRouteInput, styleOfCode } from '@class2mcp/core/internal/describe';
import { enumOf } from '../openapi/to-json-schema.js';

type PipeFacts = Pick<InternalRouteInput, 'required' | 'keywords' | 'style' | 'schema' | 'converted'>;

interface Pipe {
  defaultValue?: unknown;
  fileIsRequired?: boolean;
  enumType?: object;
  options?: { optional?: boolean; separator?: string };
}

/** Nest's own, which leave a value's form as its type has it. */
const BUILT_IN = /^(?:Parse(?:Int|Float|Bool|UUID|Enum|Array|Date)|(?:StandardSchema|Zod)?Validation)Pipe$/;
const KEYWORDS: Record<string, PipeFacts['keywords']> = {
  ParseIntPipe: { type: 'integer' },
  ParseUUIDPipe: { format: 'uuid' },
};

/** Only one that can be written as JSON Schema is of use. */
export function asSchema(value: unknown): RouteInput['schema'] {
  const standard = (Object(value) as { '~standard'?: { jsonSchema?: unknown } })['~standard'];
  return standard?.jsonSchema ? (value as RouteInput['schema']) : undefined;
}

/** A pipe that validates with a schema holds it, or a DTO class that does. */
function schemaIn(pipe: unknown): RouteInput['schema'] {
  const held = isRecord(pipe) ? Object.values(pipe) : [];
  const schemas = held
    .map(
      (value) => asSchema(value) ?? (typeof value === 'function' ? asSchema(Reflect.get(value, 'schema')) : undefined),
    )
    .filter(Boolean);
  return schemas.length === 1 ? schemas[0] : undefined;
}

function namesOf(pipe: unknown): string[] {
  const names: string[] = [];
  for (
    let type: unknown = typeof pipe === 'function' ? pipe : pipe?.constructor;
    typeof type === 'function';
    type = Object.getPrototypeOf(type)
  ) {
    names.push(type.name);
  }
  return names;
}

function factsOfOwnPipe(pipe: unknown): PipeFacts {
  const { transform } = (typeof pipe === 'function' ? pipe.prototype : pipe) as { transform?: unknown };
  const style = styleOfCode(String(transform));
  return style?.as === 'json' ? { style } : { style, converted: true };
}

function factsOfPipe(pipe: unknown): PipeFacts {
  const schema = schemaIn(pipe);
  if (schema) return { schema };
  const names = namesOf(pipe);
  const { defaultValue, fileIsRequired, enumType, options } = (isRecord(pipe) ? pipe : {}) as Pipe;
  if (names.includes('ParseFilePipe')) return { required: fileIsRequired ?? true };
  if (names.includes('DefaultValuePipe')) {
    const constant = ['string', 'number', 'boolean'].includes(typeof defaultValue);
    return { required: false, keywords: constant ? { default: defaultValue } : {} };
  }
  const name = names.find((each) => BUILT_IN.test(each));
  if (!name) return factsOfOwnPipe(pipe);
  const style =
    name === 'ParseArrayPipe' ? ({ as: 'split', separator: options?.separator || ',' } as const) : undefined;
  const required = options?.optional ? false : undefined;
  // A subclass may check other things.
  if (name !== names[0] || !name.startsWith('Parse')) return { required, style };
  return { required: required ?? true, keywords: enumType ? { enum: enumOf(enumType) } : KEYWORDS[name], style };
}

/** The first pipe that converts a value is the one that gets what is sent. */
export function factsOfPipes(pipes: unknown[]): PipeFacts {
  const said = pipes.filter(Boolean).map(factsOfPipe);
  const first = said.find(({ schema, style, converted }) => schema ?? style ?? converted);
  // Unknown code may fill in a value for the pipes after it.
  const known = said.filter(
    (_, index) => !said.slice(0, index).some(({ schema, converted, style }) => schema ?? converted ?? style),
  );
  const answers = [...said.filter(({ required }) => required === false), ...known].map(({ required }) => required);
  return {
    schema: first?.schema ?? (first?.style?.as === 'json' ? said.find(({ schema }) => schema)?.schema : undefined),
    style: first?.style,
    converted: first?.converted,
    required: answers.find((answer) => answer !== undefined),
    keywords: Object.assign({}, ...said.map(({ keywords }) => keywords)) as PipeFacts['keywords'],
  };
}
