import { isRecord, type JsonSchema } from '@class2mcp/core/internal';
import { forEachSubschema, isSchema, type Schema } from './subschemas.js';

/** The outermost schema of each `$dynamicAnchor` name among the resources entered so far. */
export type DynamicScope = ReadonlyMap<string, Schema>;

export interface References {
  /** The scope within the resource that holds `schema`. */
  enter(schema: JsonSchema, scope: DynamicScope): DynamicScope;
  /** Looks only inside the document. With a scope, as `$dynamicRef` does. */
  resolve(reference: string, from: JsonSchema, scope?: DynamicScope): Schema | undefined;
}

const DOCUMENT = 'schema://document/';
const METASCHEMA = /^https?:\/\/json-schema\.org\/(?:draft-\d+|draft\/[\d-]+)\/schema$/;
const ANY_SCHEMA: Schema = { type: ['object', 'boolean'] };

function split(reference: string, base: string): [resource: string, fragment: string] {
  const [address = '', ...rest] = reference.split('#');
  const resource = address && URL.canParse(address, base) ? new URL(address, base).href : address || base;
  const fragment = rest.join('#');
  try {
    return [resource, decodeURIComponent(fragment)];
  } catch {
    return [resource, fragment];
  }
}

function follow(start: unknown, pointer: string): unknown {
  let value = start;
  for (const step of pointer.split('/').slice(1)) {
    const key = step.replaceAll('~1', '/').replaceAll('~0', '~');
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined;
    value = (value as JsonSchema)[key];
  }
  return value;
}

/** Indexes the `$id`s and anchors of one document. */
export function indexReferences(root: JsonSchema): References {
  const bases = new Map<JsonSchema, string>();
  const named = new Map<string, Schema>([[`${DOCUMENT}#`, root]]);
  const dynamic = new Map<string, [string, Schema][]>();

  function index(schema: Schema, outer: string): void {
    if (!isRecord(schema) || bases.has(schema)) return;
    const [base, fragment] = typeof schema.$id === 'string' ? split(schema.$id, outer) : [outer, undefined];
    bases.set(schema, base);
    for (const name of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
      if (typeof name === 'string' && !named.has(`${base}#${name}`)) named.set(`${base}#${name}`, schema);
    }
    if (typeof schema.$dynamicAnchor === 'string') {
      dynamic.set(base, [...(dynamic.get(base) ?? []), [schema.$dynamicAnchor, schema]]);
    }
    forEachSubschema(schema, (child) => index(child, base));
  }
  index(root, DOCUMENT);

  return {
    enter(schema, scope) {
      const added = dynamic.get(bases.get(schema) ?? '')?.filter(([name]) => !scope.has(name));
      return added?.length ? new Map([...scope, ...added]) : scope;
    },
    resolve(reference, from, scope) {
      const [resource, fragment] = split(reference, bases.get(from) ?? DOCUMENT);
      const target = fragment.startsWith('/')
        ? follow(named.get(`${resource}#`), fragment)
        : named.get(`${resource}#${fragment}`);
      if (!isSchema(target)) return METASCHEMA.test(resource) && !fragment ? ANY_SCHEMA : undefined;
      // A pointer may lead under a keyword that the index does not know, such as OpenAPI's `components`.
      index(target, resource);
      return (isRecord(target) && target.$dynamicAnchor === fragment ? scope?.get(fragment) : undefined) ?? target;
    },
  };
}
