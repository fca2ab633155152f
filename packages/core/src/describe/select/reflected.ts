import { lineage, memberRecord, ownRecord } from '../../api/decorators/records.js';
import type { Class } from '../../api/json.js';
import type { SourceClass, SourceMethod, SourceParameter, SourceSignature, SourceType } from '../source.js';

const TYPES = new Map<unknown, SourceType>([
  [String, { kind: 'string' }],
  [Number, { kind: 'number' }],
  [Boolean, { kind: 'boolean' }],
  [BigInt, { kind: 'bigint' }],
  [Date, { kind: 'date' }],
  [AbortSignal, { kind: 'signal' }],
]);

function parameterType(design: unknown): SourceType {
  // By name, since a project may hold two copies of this package.
  if ((design as Class | undefined)?.name === 'McpContext') return { kind: 'context' };
  const what = 'of a type that decorator metadata does not describe. Install @class2mcp/parsers-jsdoc to read it';
  return TYPES.get(design) ?? { kind: 'unsupported', what, unresolved: true };
}

function signature(target: Class, name: string, isStatic: boolean): SourceSignature {
  const holder = (isStatic ? target : target.prototype) as Record<string, { length: number } | undefined>;
  const designs: unknown[] | undefined = Reflect.getMetadata('design:paramtypes', holder, name);
  const records = memberRecord(target, name, isStatic).parameters ?? [];
  const arity = holder[name]?.length ?? 0;
  const parameters = Array.from(designs ?? { length: arity }, (design, index): SourceParameter => {
    const named = records[index]?.mcpArg?.name ?? '';
    return { name: named, type: parameterType(design), optional: arity > 0 && index >= arity, decorators: [] };
  });
  const returned: unknown = Reflect.getMetadata('design:returntype', holder, name);
  return { parameters, result: returned === String ? { kind: 'string' } : { kind: 'any' } };
}

/** What decorators alone show of a class: its marked methods, with the types of `emitDecoratorMetadata`. */
export function reflectClass(target: Class): SourceClass {
  const method = (name: string, isStatic: boolean): SourceMethod => ({
    name,
    kind: 'method',
    visibility: 'public',
    static: isStatic,
    decorators: [],
    declaredIn: declared,
    signature: () => signature(target, name, isStatic),
  });
  const names = (list: 'members' | 'statics'): string[] => [
    ...new Set(lineage(target).flatMap((each) => [...(ownRecord(each)?.[list].keys() ?? [])])),
  ];
  const declared: SourceClass = {
    name: target.name,
    file: '',
    abstract: false,
    decorators: [],
    constructorParameters: () => [],
    methods: () => [
      ...names('members').flatMap((name) => (name === 'constructor' ? [] : method(name, false))),
      ...names('statics').map((name) => method(name, true)),
    ],
  };
  return declared;
}
