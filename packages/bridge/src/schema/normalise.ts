import { isRecord, type JsonSchema, mapSubschemas, type Subschema } from '@class2mcp/core/internal';
import { ignoresRefSiblings, upgrade } from './dialects.js';
import { keywordFault } from './keyword-fault.js';
import { listOf } from './keyword-values.js';
import { unicodePattern } from './pattern.js';
import { type DynamicScope, indexReferences, type References } from './references.js';

const MAX_DEFINITIONS = 2000;
const MAX_SUBSCHEMAS = 100_000;

export class SchemaFault extends Error {}

const sameScope = (a: DynamicScope, b: DynamicScope): boolean =>
  a.size === b.size && [...a].every(([name, schema]) => b.get(name) === schema);

function mendPatterns(schema: JsonSchema, at: string): void {
  const mend = (pattern: string): string => {
    const mended = unicodePattern(pattern);
    if (mended === undefined) throw new SchemaFault(`at ${at}, ${pattern.slice(0, 60)} is not a regular expression`);
    return mended;
  };
  if (typeof schema.pattern === 'string') schema.pattern = mend(schema.pattern);
  if (isRecord(schema.patternProperties)) {
    const entries = Object.entries(schema.patternProperties);
    schema.patternProperties = Object.fromEntries(entries.map(([pattern, child]) => [mend(pattern), child]));
  }
}

/**
 * An equivalent 2020-12 schema without `$id`s or anchors, whose every `$ref` is `#` or `#/$defs/NAME`. All that reads a
 * schema after this knows one dialect and one kind of reference. Throws a `SchemaFault`.
 */
export function normalise(document: JsonSchema, hasReferences: boolean): JsonSchema {
  const refStandsAlone = ignoresRefSiblings(document);
  const references: References | undefined = hasReferences ? indexReferences(document) : undefined;
  const rootScope = references?.enter(document, new Map()) ?? new Map<string, Subschema>();
  const targets = new Map<string, { schema: Subschema; scope: DynamicScope }>();
  const namesOf = new Map<Subschema, string[]>();
  let subschemas = 0;

  function define(reference: string, schema: Subschema | undefined, outer: DynamicScope, at: string): string {
    if (schema === undefined) {
      throw new SchemaFault(`at ${at}, "${reference.slice(0, 200)}" is not in the schema, and nothing is fetched`);
    }
    const scope = isRecord(schema) ? references!.enter(schema, outer) : outer;
    if (schema === document && sameScope(scope, rootScope)) return '#';
    const names = namesOf.get(schema) ?? [];
    let name = names.find((known) => sameScope(targets.get(known)!.scope, scope));
    if (name === undefined) {
      if (targets.size === MAX_DEFINITIONS) throw new SchemaFault(`it has over ${MAX_DEFINITIONS} definitions`);
      const stem =
        reference
          .split(/[#/]/)
          .at(-1)!
          .replaceAll(/[^\w.-]|^_/g, '') || 'schema';
      name = stem;
      for (let n = 2; targets.has(name); n++) name = `${stem}_${n}`;
      targets.set(name, { schema, scope });
      namesOf.set(schema, [...names, name]);
    }
    return `#/$defs/${name}`;
  }

  function convert(source: Subschema, at: string, outer: DynamicScope): Subschema {
    if (typeof source === 'boolean') return source;
    if (++subschemas > MAX_SUBSCHEMAS) throw new SchemaFault(`it has over ${MAX_SUBSCHEMAS} subschemas`);
    const own = upgrade(source, refStandsAlone);
    const fault = keywordFault(own);
    if (fault) throw new SchemaFault(`at ${at}, ${fault}`);
    const scope = references?.enter(source, outer) ?? outer;
    const { $dynamicRef, ...schema } = mapSubschemas(own, (child, keyword, key) =>
      convert(child, `${at}/${keyword}${key === undefined ? '' : `/${key}`}`, scope),
    );
    mendPatterns(schema, at);
    if (typeof schema.$ref === 'string') {
      schema.$ref = define(schema.$ref, references!.resolve(schema.$ref, source), scope, at);
    }
    if (typeof $dynamicRef === 'string') {
      const $ref = define($dynamicRef, references!.resolve($dynamicRef, source, scope), scope, at);
      schema.allOf = [...listOf(schema.allOf), { $ref }];
    }
    return schema;
  }

  const root = convert(document, '#', rootScope) as JsonSchema;
  const definitions: [string, Subschema][] = [];
  // Converting a target may add more, which the loop then reaches.
  for (const [name, { schema, scope }] of targets) definitions.push([name, convert(schema, `#/$defs/${name}`, scope)]);
  return definitions.length > 0 ? { ...root, $defs: Object.fromEntries(definitions) } : root;
}
