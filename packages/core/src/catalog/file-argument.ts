// How a file is given as an argument: `{ name, mimeType?, text | base64 }`.
import type { OpenCatalog } from './catalog.js';
import type { Field, ObjectShape, Shape } from './shape.js';

/** The name of the argument's shape. No declaration can have it, because of the hyphen. */
export const FILE_NAME = 'file-argument';

export const isFileShape = (shape: Shape | ObjectShape): boolean => shape.kind === 'object' && shape.name === FILE_NAME;

const PATH: Field = {
  name: 'path',
  shape: { kind: 'string' },
  required: false,
  description: "In place of text or base64: the path of a file in the server's folder. Only for a local caller.",
};

/** The catalog as the `files` option has it: a file may be a `path`, which then gives it its name too. */
export function withFilePaths(catalog: OpenCatalog): OpenCatalog {
  const types = catalog.data.types.map((type) =>
    type.kind === 'object' && isFileShape(type)
      ? { ...type, fields: [...type.fields.map((field) => ({ ...field, required: false })), PATH] }
      : type,
  );
  return { ...catalog, data: { ...catalog.data, types } };
}
