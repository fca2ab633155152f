import type { StandardSchema } from '../../api/decorators/options.js';
import type { Integration } from '../../api/internal-runtime.js';
import type { Class } from '../../api/json.js';

interface ZodSchema {
  safeParseAsync(value: unknown): Promise<{ data?: unknown; error?: { issues: unknown[] } }>;
}

/** Before 3.24, a zod schema was no Standard Schema. */
function asStandard(schema: ZodSchema): StandardSchema {
  const validate = async (value: unknown): Promise<object> => {
    const { data, error } = await schema.safeParseAsync(value);
    return error ? { issues: error.issues } : { value: data };
  };
  return { '~standard': { version: 1, vendor: 'nestjs-zod', validate } };
}

/** The schema of a class that `createZodDto` made, known by the mark that the library's own pipe looks for. */
function schemaOf(type: Class): StandardSchema | undefined {
  const { isZodDto, schema } = type as { isZodDto?: boolean; schema?: StandardSchema | ZodSchema };
  if (!isZodDto || !schema) return undefined;
  return '~standard' in schema ? schema : asStandard(schema);
}

export default { id: 'nestjs-zod', runtime: () => ({ schema: schemaOf }) } satisfies Integration;
