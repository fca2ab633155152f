import type { JsonSchema } from '@class2mcp/core/internal';
import { placesIn } from '../schema-places.js';
import type { Lint } from './lint.js';

const TYPING = ['type', 'enum', 'const', '$ref', 'anyOf', 'oneOf', 'allOf', 'properties', 'items', 'required'];

function isFreeObject({ type, properties = {}, additionalProperties, patternProperties }: JsonSchema): boolean {
  const open = additionalProperties === undefined || additionalProperties === true;
  return type === 'object' && open && !patternProperties && Object.keys(properties as object).length === 0;
}

export const untypedArgument: Lint = ({ tool }) => {
  const places = tool ? placesIn(tool.definition('modern').inputSchema) : [];
  const untyped = places.filter(
    ({ path, schema }) => path && (isFreeObject(schema) || !TYPING.some((keyword) => keyword in schema)),
  );
  return [...new Set(untyped.map(({ path }) => path.replace(/\.\*$/, '')))].map((path) => ({
    code: 'untyped-argument',
    path,
    message: `${path === '*' ? 'The input' : `The argument ${path}`} takes anything, so a model must guess what to send.`,
    fix: 'Give it a type in place of any, unknown or object, or a schema in "args" under "tools" in the config.',
  }));
};
