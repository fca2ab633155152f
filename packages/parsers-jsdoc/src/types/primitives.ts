import type { SourceType } from '@class2mcp/core/internal';
import { each, type Node, SymbolFlags, SyntaxKind, type Task, type Type, TypeFlags } from '../compiler/typescript.js';
import { ANY, NEVER, UNDEFINED, unsupported, type Walk } from './walk.js';

/** A number as JavaScript writes it in a key or a template. */
const NUMBER_PATTERN = String.raw`[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?`;
const ANY_TEXT = String.raw`[\s\S]*`;

// Only ASCII letters are judged: a pattern with Unicode properties is not one that every client can compile.
const CASE_PATTERNS: Record<string, string> = {
  Uppercase: '[^a-z]*',
  Lowercase: '[^A-Z]*',
  Capitalize: `(?:[^a-z]${ANY_TEXT})?`,
  Uncapitalize: `(?:[^A-Z]${ANY_TEXT})?`,
};

const SIMPLE: [TypeFlags, SourceType][] = [
  [TypeFlags.String, { kind: 'string' }],
  [TypeFlags.Number | TypeFlags.Enum, { kind: 'number' }],
  [TypeFlags.Boolean, { kind: 'boolean' }],
  [TypeFlags.BigIntLike, { kind: 'bigint' }],
  [TypeFlags.Null, { kind: 'null' }],
  [TypeFlags.VoidLike, UNDEFINED],
  [TypeFlags.Never, NEVER],
  [TypeFlags.ESSymbolLike, unsupported('a symbol')],
  [TypeFlags.NonPrimitive, { kind: 'object', name: 'object', properties: [], rest: ANY }],
];

const KEYWORDS = new Map([
  [SyntaxKind.StringKeyword, TypeFlags.String],
  [SyntaxKind.NumberKeyword, TypeFlags.Number],
  [SyntaxKind.BooleanKeyword, TypeFlags.Boolean],
]);

/** The type of `string`, `number` or `boolean` as written, which takes no question. */
export function keywordType(node: Node): SourceType | undefined {
  return simpleType(KEYWORDS.get(node.kind) ?? TypeFlags.None);
}

export function simpleType(flags: TypeFlags): SourceType | undefined {
  return SIMPLE.find((simple) => flags & simple[0])?.[1];
}

function escaped(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`);
}

/** What a type matches as text, without anchors. */
export function* patternOf(type: Type): Task<string> {
  if (type.isLiteralType()) return escaped(String(type.value));
  if (type.flags & TypeFlags.NumberLike) return NUMBER_PATTERN;
  if (type.flags & TypeFlags.BigInt) return String.raw`-?\d+`;
  if (type.isStringMappingType()) return CASE_PATTERNS[(yield* type.getSymbol.gen())?.name ?? ''] ?? ANY_TEXT;
  if (type.isUnionType()) return `(?:${(yield* each(yield* type.getTypes.gen(), patternOf)).join('|')})`;
  if (type.isIntersectionType()) {
    const primitive = (yield* type.getTypes.gen()).find(({ flags }) => flags & TypeFlags.Primitive);
    return primitive ? yield* patternOf(primitive) : ANY_TEXT;
  }
  if (!type.isTemplateLiteralType()) return ANY_TEXT;
  const holes = yield* each(yield* type.getTypes.gen(), patternOf);
  return type.texts.map((text, index) => escaped(text) + holeAt(index, holes, type.texts)).join('');
}

/**
 * The compiler ends a hole at the first occurrence of the text that follows it. Where a later hole could take that
 * text too, the pattern says so, since it would otherwise try every way to share a string between them.
 */
function holeAt(index: number, holes: string[], texts: readonly string[]): string {
  const [hole = '', next = ''] = [holes[index], texts[index + 1]];
  const isOpen = (pattern: string): boolean => /^\[.*\]\*$/.test(pattern);
  // A last hole of any text is left out of the pattern.
  const last = holes.at(-1) === ANY_TEXT && texts.at(-1) === '' ? holes.length - 1 : holes.length;
  if (!isOpen(hole) || !holes.slice(index + 1, last).some(isOpen)) return hole;
  if (next === '') return hole === holes[index + 1] ? '' : hole;
  if (next.length > 1) return `(?:(?!${escaped(next)})${hole.slice(0, -1)})*`;
  const others = hole === ANY_TEXT ? '' : hole.slice(2, -2);
  return `[^${next.replace(/[\\\]^-]/, String.raw`\$&`)}${others}]*`;
}

/** None where every string matches. */
export function anchored(pattern: string): string | undefined {
  if (pattern === ANY_TEXT) return undefined;
  return pattern.endsWith(ANY_TEXT) ? `^${pattern.slice(0, -ANY_TEXT.length)}` : `^${pattern}$`;
}

/** Reads a type that has no members to read. None for any other. */
export function* readPrimitive(walk: Walk, type: Type): Task<SourceType | undefined> {
  const simple = simpleType(type.flags);
  if (simple) return simple;
  if (type.isLiteralType()) {
    const value = type.value as string | number | boolean;
    const member = type.flags & TypeFlags.EnumLiteral && typeof value === 'number' && (yield* type.getSymbol.gen());
    if (!member) return { kind: 'enum', values: [value] };
    // An enum with one member is that member.
    const [only] = member.flags & SymbolFlags.Enum ? member.getExports().values() : [];
    return { kind: 'enum', values: [value], names: [(only ?? member).name] };
  }
  if (type.isTemplateLiteralType() || type.isStringMappingType()) {
    const pattern = anchored(yield* patternOf(type));
    return pattern ? { kind: 'string', pattern } : { kind: 'string' };
  }
  if (!type.isIntersectionType()) return undefined;
  // A brand exists only for the compiler.
  const primitives = (yield* type.getTypes.gen()).filter(({ flags }) => flags & TypeFlags.Primitive);
  return primitives.length > 0 ? yield* walk.read(primitives.at(-1)!, {}) : undefined;
}
