import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'chai';
import * as library from 'class-validator';
import fc from 'fast-check';
import parser from '../dist/class-validator/index.js';

const v = { ...library };
const [STRING, NUMBER] = [{ type: 'string' }, { type: 'number' }];
const NUMBERS = { type: 'array', items: NUMBER };
const hex = (length) => 'aF3'.repeat(length).slice(0, length);

/** Each rule, the type that it is on, and a value that it takes. */
const EXACT = [
  [['MinLength', 2], STRING, 'ab'],
  [['MaxLength', 2], STRING, '😀b'],
  [['Length', 1, 3], STRING, 'ab'],
  [['Matches', RegExp(String.raw`^a\-[b\_]+\.$`)], STRING, 'a-b_.'],
  [['Matches', '^\\p{L}+$', 'u'], STRING, 'é'],
  [['Contains', 'a.'], STRING, 'a.b'],
  [['NotContains', 'a.'], STRING, 'ab.'],
  [['IsUUID', '4'], STRING, '123e4567-e89b-42d3-a456-426614174000'],
  [['IsIP', 4], STRING, '10.0.0.255'],
  [['IsAlpha'], STRING, 'aZ'],
  [['IsAlphanumeric'], STRING, 'a1'],
  [['IsAscii'], STRING, '~'],
  [['IsBase32'], STRING, 'MZXW6==='],
  [['IsBase58'], STRING, '3y'],
  [['IsBooleanString'], STRING, '1'],
  [['IsNumberString'], STRING, '-1.5'],
  [['IsHexadecimal'], STRING, '0x1F'],
  [['IsHexColor'], STRING, '#a1f'],
  [['IsOctal'], STRING, '0o17'],
  [['IsMongoId'], STRING, hex(24)],
  [['IsHash', 'md5'], STRING, hex(32)],
  [['IsEthereumAddress'], STRING, `0x${hex(40)}`],
  [['IsFirebasePushId'], STRING, `-_${hex(18)}`],
  [['IsMilitaryTime'], STRING, '23:59'],
  [['IsISRC'], STRING, 'USAT29900609'],
  [['IsNotEmpty'], STRING, 'a'],
  [['IsEmpty'], STRING, ''],
  [['Equals', 'a'], STRING, 'a'],
  [['NotEquals', 'a'], STRING, 'ab'],
  [['IsIn', ['a', 'b']], STRING, 'a'],
  [['IsNotIn', ['a', 'b']], STRING, 'ab'],
  [['IsEnum', { 1: 'One', One: 1 }], NUMBER, 1],
  [['IsInt'], NUMBER, 1],
  [['Min', 1], NUMBER, 1],
  [['Max', 1], NUMBER, 1],
  [['IsPositive'], NUMBER, 1],
  [['IsNegative'], NUMBER, -1],
  [['IsDivisibleBy', 3], NUMBER, 3],
  [['IsLatitude'], NUMBER, 90],
  [['IsLongitude'], NUMBER, -180],
  [['ArrayNotEmpty'], NUMBERS, [1]],
  [['ArrayMinSize', 2], NUMBERS, [1, 2]],
  [['ArrayMaxSize', 2], NUMBERS, [1, 2]],
  [['ArrayUnique'], NUMBERS, [1, 2]],
  [['ArrayContains', [1, 2]], NUMBERS, [1, 2]],
  [['ArrayNotContains', [1]], NUMBERS, [2]],
  [['Min', 1, { each: true }], NUMBERS, [1]],
];

function read(rules, schema) {
  class Dto {}
  for (const [name, ...args] of rules) v[name](...args)(Dto.prototype, 'value');
  const parameter = { kind: 'property', direction: 'input', name: 'value', owner: Dto, decorators: [], schema };
  return { Dto, facts: parser.parseParameter(parameter) };
}

/** Values close to one that a rule takes. */
function near(example) {
  if (typeof example === 'number') return fc.integer({ min: -6, max: 6 }).map((steps) => example + steps / 2);
  if (Array.isArray(example)) return fc.array(fc.nat(3), { maxLength: 3 });
  const edit = fc.tuple(fc.nat(example.length), fc.nat(2), fc.constantFrom('', ...'ab08GxO.-=# é\n'));
  return edit.map(([at, cut, text]) => example.slice(0, at) + text + example.slice(at + cut));
}

describe('the class-validator parser', () => {
  for (const [rule, type, example] of EXACT) {
    it(`publishes just what @${rule[0]} takes, on ${type.type === 'array' ? 'an' : 'a'} ${type.type}`, () => {
      const { Dto, facts } = read([rule], type);
      const allows = addFormats(new Ajv({ strict: false })).compile({ ...type, ...facts.schema });
      const takes = (value) => v.validateSync(Object.assign(new Dto(), { value })).length === 0;
      expect([allows(example), takes(example)]).to.deep.equal([true, true]);
      fc.assert(
        fc.property(near(example), (value) => allows(value) === takes(value)),
        { seed: 1, numRuns: 200 },
      );
    });
  }

  it('publishes nothing for a rule that JSON Schema cannot state, or that does not always hold', () => {
    for (const rules of [
      [['IsUrl']],
      [['IsDateString']],
      [['IsEmail', { allow_display_name: true }]],
      [['IsAlpha', 'de-DE']],
      [['Matches', /a/i]],
      [['MinLength', 2, { validateIf: () => false }]],
      [
        ['ValidateIf', () => false],
        ['MinLength', 2],
      ],
    ]) {
      expect(read(rules, STRING).facts.schema, rules[0][0]).to.equal(undefined);
    }
  });

  it('says nothing of a type that a rule is not about', () => {
    expect(read([['IsNotEmpty']], NUMBER).facts.schema).to.equal(undefined);
    expect(read([['ArrayUnique']], { type: 'array', items: { type: 'object' } }).facts.schema).to.equal(undefined);
  });
});
