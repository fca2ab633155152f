import { root } from '../support/project.js';
import { argumentCases } from './cases.js';

const DECLARATIONS = `import { Exclude, Expose, Transform, Type } from 'class-transformer';
import * as v from 'class-validator';
export enum Size { S = 1, L = 2 }
export class Line { @v.Length(2, 4) sku!: string; @v.IsInt() @v.Min(1) quantity: number = 1; @v.IsOptional() @v.IsCreditCard() card?: string; }
export class GiftLine extends Line { @v.MaxLength(3) note!: string; }
export class Unmarked { lines!: Line[]; byName?: Map<string, Line>; inner?: { line: Line }; }
let asked = 0;
@v.ValidatorConstraint({ name: 'isEmail' })
class IsFree { async validate(name: string) { asked++; return name !== 'taken'; } defaultMessage() { return '$property is taken'; } }
export class Login { @v.Validate(IsFree) name!: string; @Expose() @Transform(() => asked) asked?: number; }
export class Signup { @v.ValidateNested() @Type(() => Login) login!: Login; }
export class Shipping {
  method!: 'post' | 'pickup';
  @v.ValidateIf((self) => self.method === 'post') @v.MinLength(3) address!: string;
}
export class Lists {
  @v.ArrayMaxSize(2) @v.ArrayUnique() @v.IsInt({ each: true }) @v.Max(9, { each: true }) digits!: number[];
  @v.IsOptional() @v.IsEnum(Size, { each: true }) sizes?: number[];
  @v.IsOptional() @v.MinLength(2, { each: true }) names?: Set<string>;
}
export class Nullable { @v.IsOptional() @v.IsInt() @v.IsIn([1, 2]) n!: number | null; @v.IsString() loose: any = ''; }
export class Grouped { @v.MinLength(2, { groups: ['create'] }) name!: string; }
export class Patterns { @v.Matches(/^a\\-b\\_/) @v.Contains('.') exact!: string; @v.IsOptional() @v.Matches(/^x$/i) folded?: string; }
export class Trimmed {
  @Transform(({ value }) => value.trim()) @McpArg({ schema: { pattern: '^[a-z]+$' } }) @v.MaxLength(3) code!: string;
}
export class Wire {
  @Expose({ name: 'user_name' }) @v.IsCreditCard() name!: string;
  @Exclude() admin?: boolean;
  @Expose({ groups: ['staff'] }) level?: number;
}
@Exclude() export class OnlyExposed { @Expose() a!: string; b?: string; }
export class Dates {
  @Transform(({ value }) => new Date(value + (typeof value === 'string' ? '' : '!'))) @v.IsDate() raw!: Date;
  @Type(() => Date) @Transform(({ value }) => new Date(value.getTime() + 1)) typed!: Date;
}
export class Shape { kind!: string; @v.Min(0) size!: number; }
export class Circle extends Shape {}
export class Drawing {
  @Type(() => Shape, { discriminator: { property: 'kind', subTypes: [{ name: 'circle', value: Circle }] } }) shapes!: Shape[];
  @Type(() => Line) loose?: any;
}`;

const CARD = '4111111111111111';
const EPOCH = '1970-01-01T00:00:00Z';

const CASES = {
  'publishes rules, and keeps inherited ones and initialisers': {
    parameters: 'line: GiftLine',
    publishes: {
      sku: { type: 'string', minLength: 2, maxLength: 4 },
      quantity: { type: 'integer', minimum: 1, default: 1 },
    },
    takes: [[{ sku: 'ab', note: '' }, 'GiftLine{note:"",quantity:1,sku:"ab"}']],
    refuses: [[{ sku: 'a', note: 'long' }, /^(?=[^]*sku: )(?=[^]*note: )/]],
    stops: [[{ sku: 'ab', note: '', card: '1' }, /- card: must be a credit card/]],
  },
  'validates at every depth, with no @ValidateNested or @Type': {
    parameters: 'all: Unmarked',
    stops: [
      [
        {
          lines: [{ sku: 'ab' }, { sku: 'ab', card: '1' }],
          byName: { k: { sku: 'ab', card: '1' } },
          inner: { line: { sku: 'ab', card: '1' } },
        },
        /lines\[1\]\.card: .*\n- byName\.k\.card: .*\n- inner\.line\.card: /,
      ],
    ],
  },
  'runs an asynchronous rule once, and does not mistake it for a built-in': {
    parameters: 'signup: Signup',
    takes: [
      [{ login: { name: 'a' } }, 'Signup{login:Login{asked:0,name:"a"}}'],
      [{ login: { name: 'b' } }, 'Signup{login:Login{asked:1,name:"b"}}'],
    ],
    stops: [[{ login: { name: 'taken' } }, /:\n- login\.name: is taken$/]],
  },
  'enforces a conditional rule without publishing it': {
    parameters: 'shipping: Shipping',
    publishes: { address: { type: 'string' } },
    takes: [[{ method: 'pickup' }, 'Shipping{method:"pickup"}']],
    stops: [[{ method: 'post', address: 'x' }, /address: must be longer/]],
  },
  'applies a rule with each to the items': {
    parameters: 'lists: Lists',
    publishes: { digits: { type: 'array', items: { type: 'integer', maximum: 9 }, maxItems: 2, uniqueItems: true } },
    takes: [[{ digits: [1], sizes: [2], names: ['ab'] }, 'Lists{digits:[1],names:Set["ab"],sizes:[2]}']],
    refuses: [
      [{ digits: [1, 10] }, /digits\[1\]: must be <= 9/],
      [{ digits: [1, 1] }, /digits: /],
      [{ digits: [], sizes: [3], names: ['a'] }, /sizes\[0\]: must be 1 or 2[^]*names\[0\]/],
    ],
  },
  'narrows a type, and keeps the null of an optional': {
    parameters: 'value: Nullable',
    takes: [
      [{ n: null }, 'Nullable{loose:"",n:null}'],
      [{}, 'Nullable{loose:""}'],
    ],
    refuses: [
      [{ n: 3 }, /n: must be 1, 2 or null/],
      [{ loose: 1 }, /loose: must be (a )?string/],
    ],
  },
  'enforces a rule of a group without publishing it': {
    parameters: 'value: Grouped',
    stops: [[{ name: 'a' }, /name: /]],
  },
  'publishes each pattern that needs no flag': {
    parameters: 'value: Patterns',
    takes: [[{ exact: 'a-b_.', folded: 'X' }, 'Patterns{exact:"a-b_.",folded:"X"}']],
    refuses: ['a-b_', '.'].map((exact) => [{ exact }, /exact: must match/]),
    stops: [[{ exact: 'a-b_.', folded: 'y' }, /folded: must match/]],
  },
  'judges a transformed value after its transform': {
    parameters: 'values: Trimmed[]',
    mends: [[{ values: [{ code: '  abc ' }] }, '[Trimmed{code:"abc"}]']],
    refuses: [
      [{ values: [{ code: ' abcd' }] }, /values\[0\]\.code: must be shorter/],
      [{ values: [{ code: 'a' }, { code: ' A' }] }, /values\[1\]\.code: must match pattern/],
    ],
  },
  'takes the name of @Expose, and no property that is excluded or in a group': {
    parameters: 'wire: Wire',
    takes: [[{ user_name: CARD }, `Wire{name:"${CARD}"}`]],
    refuses: [[{ user_name: CARD, admin: true, level: 1 }, /admin: is not[^]*level: is not/]],
    stops: [[{ user_name: '1' }, /- user_name: must be a credit card/]],
  },
  'takes only the exposed properties of an excluded class': {
    parameters: 'value: OnlyExposed',
    refuses: [[{ a: '', b: '' }, /b: is not a known/]],
  },
  'gives a transform what class-transformer would': {
    parameters: 'dates: Dates',
    takes: [
      [{ raw: EPOCH, typed: EPOCH }, 'Dates{raw:Date(1970-01-01T00:00:00.000Z),typed:Date(1970-01-01T00:00:00.001Z)}'],
    ],
  },
  'makes the class that @Type names': {
    parameters: 'drawing: Drawing',
    takes: [
      [
        {
          shapes: [
            { kind: 'circle', size: 1 },
            { kind: 'x', size: 1 },
          ],
          loose: [{ sku: 'ab' }],
        },
        'Drawing{loose:[Line{quantity:1,sku:"ab"}],shapes:[Circle{kind:"circle",size:1},Shape{kind:"x",size:1}]}',
      ],
    ],
    stops: [[{ shapes: [], loose: { sku: 'a' } }, /loose\.sku: /]],
  },
};

argumentCases('DTOs under class-validator 0.14', DECLARATIONS, CASES);
argumentCases('DTOs under the latest class-validator', DECLARATIONS, CASES, { under: root });

argumentCases(
  'mapped DTOs',
  `import { OmitType, PartialType, PickType } from '@nestjs/mapped-types';\n${DECLARATIONS}
export class LinePatch extends PartialType(Line) {}
export class Sku extends PickType(GiftLine, ['sku', 'card'] as const) {}
export class Plain extends OmitType(Trimmed, [] as const) {}`,
  {
    'keep their rules': {
      parameters: 'patch?: LinePatch, sku?: Sku, plain?: Plain',
      takes: [[{ patch: {} }, 'LinePatch{quantity:1}']],
      mends: [[{ plain: { code: ' abc ' } }, 'undefined,undefined,Plain{code:"abc"}']],
      refuses: [[{ patch: { sku: 'a' }, sku: { sku: 'ab', note: '' } }, /patch\.sku: [^]*sku\.note: /]],
      stops: [[{ sku: { sku: 'ab', card: '1' } }, /sku\.card: /]],
    },
  },
);

argumentCases(
  'DTOs when their parsers are not listed',
  DECLARATIONS,
  {
    'are validated and transformed all the same': {
      parameters: 'line: Line, value: Trimmed',
      takes: [[{ line: { sku: 'ab' }, value: { code: 'a' } }, 'Line{quantity:1,sku:"ab"},Trimmed{code:"a"}']],
      stops: [[{ line: { sku: 'a' }, value: { code: 'abcd' } }, /line\.sku: [^]*value\.code: /]],
    },
  },
  { files: { 'class2mcp.config.json': { parsers: { parameter: ['mcptool'] } } } },
);
