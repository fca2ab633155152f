// Prints packages/core/config.schema.json, from the schema that checks the options.
import * as z from 'zod';
import { optionsSchema } from '../packages/core/dist/api/options/schema.js';

const isCodeOnly = (schema) => (schema.items ? isCodeOnly(schema.items) : Object.keys(schema).length === 0);

const schema = z.toJSONSchema(optionsSchema, {
  target: 'draft-7',
  unrepresentable: 'any',
  override({ jsonSchema }) {
    if (jsonSchema.anyOf) jsonSchema.anyOf = jsonSchema.anyOf.filter((member) => !isCodeOnly(member));
    for (const [key, member] of Object.entries(jsonSchema.properties ?? {})) {
      if (isCodeOnly(member)) delete jsonSchema.properties[key];
    }
  },
});
console.log(JSON.stringify({ title: 'class2mcp config', ...schema }, null, 2));
