import {
  forEachSubschema,
  isRecord,
  isSubschema,
  type JsonSchema,
  pointerKeys,
  type Subschema,
  valueAt,
} from '@class2mcp/core/internal';

/** The outermost schema of each `$dynamicAnchor` name among the resources entered so far. */
export type DynamicScope = ReadonlyMap<string, Subschema>;

export interface References {
  /** The scope within the resource that holds `schema`. */
  enter(schema: JsonSchema, scope: DynamicScope): DynamicScope;
  /** Looks only inside the document. With a scope, as `$dynamicRef` does. */
  resolve(reference: string, from: JsonSchema, scope?: DynamicScope): Subschema | undefined;
}

const DOCUMENT = 'schema://document/';
const METASCHEMA = /^https?:\/\/json-schema\.org\/(?:draft-\d+|draft\/[\d-]+)\/schema$/;
const ANY_SCHEMA: Subschema = { type: ['object', 'boolean'] };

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

/** Indexes the `$id`s and anchors of one document. */
export function indexReferences(root: JsonSchema): References {
  const bases = new Map<JsonSchema, string>();
  const named = new Map<string, Subschema>([[`${DOCUMENT}#`, root]]);
  const dynamic = new Map<string, [string, Subschema][]>();

  function index(schema: Subschema, outer: string): void {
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
        ? valueAt(named.get(`${resource}#`), pointerKeys(fragment))
        : named.get(`${resource}#${fragment}`);
      if (!isSubschema(target)) return METASCHEMA.test(resource) && !fragment ? ANY_SCHEMA : undefined;
      // A pointer may lead under a keyword that the index does not know, such as OpenAPI's `components`.
      index(target, resource);
      return (isRecord(target) && target.$dynamicAnchor === fragment ? scope?.get(fragment) : undefined) ?? target;
    },
  };
}
