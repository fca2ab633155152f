import { expect } from 'chai';
import { invalidHeaderAnnotation, providerFindings } from '../dist/internal.js';

const rulesOf = (name, inputSchema) =>
  providerFindings({ name, inputSchema }).map(({ rule, provider = 'all' }) => `${rule} ${provider}`);

describe("the providers' rules", () => {
  it('have nothing against a plain tool', () => {
    expect(rulesOf('list', { type: 'object', properties: { page: { type: 'integer' } } })).to.eql([]);
  });

  it('name the rule and the provider of each fault', () => {
    expect(rulesOf('a.b', { type: 'object' })).to.eql(['name all', 'root OpenAI']);
    expect(rulesOf('a', { anyOf: [{ type: 1 }] })).to.eql(['root all', 'schema all']);
    expect(rulesOf('a', { properties: { $top: {} } })).to.eql([
      'strict OpenAI',
      'argument-name Anthropic',
      'strict Anthropic',
    ]);
  });

  const withProperty = (schema) => rulesOf('a', { properties: { a: schema }, required: ['a'] });

  it('find each keyword that a provider refuses', () => {
    expect(withProperty({ type: 'string', pattern: '^\\p{L}+$' })).to.eql(['keyword OpenAI']);
    expect(withProperty({ type: 'string', pattern: '^\\\\p{2}$' })).to.eql([]);
    expect(withProperty({ type: 'array', items: { enum: [1, 2] } })).to.eql(['keyword Gemini']);
    expect(withProperty({ enum: ['', 'a'] })).to.eql(['keyword Gemini']);
    expect(withProperty({ type: 'array', items: [{ type: 'string' }] })).to.eql(['schema all']);
  });

  it('find what is past a strict limit, and a description that is cut', () => {
    const long = Array.from({ length: 300 }, (_, n) => `${n}`.padEnd(60, 'x'));
    expect(withProperty({ enum: long })).to.eql(['strict OpenAI']);
    const properties = Object.fromEntries(long.slice(0, 25).map((name) => [name, { type: 'string' }]));
    expect(rulesOf('a', { properties })).to.eql(['strict Anthropic']);
    const [{ rule }] = providerFindings({ name: 'a', description: 'x'.repeat(2049), inputSchema: { properties: {} } });
    expect(rule).to.equal('description');
  });
});

describe('an x-mcp-header', () => {
  const marked = (header, type = 'string') => ({ type, 'x-mcp-header': header });

  it('may be on a nested property, and may be the name of one', () => {
    const properties = { a: marked('A'), b: { properties: { c: marked('C', 'integer') } }, 'x-mcp-header': {} };
    expect(invalidHeaderAnnotation({ properties })).to.equal(undefined);
  });

  for (const [properties, fault] of [
    [{ a: marked('two words') }, /"a" is not the name of a header/],
    [{ a: marked('') }, /not the name of a header/],
    [{ a: marked('A', 'number') }, /not string, integer or boolean/],
    [{ a: marked('A'), b: marked('a') }, /"b" names the same header/],
    [{ a: { type: 'array', items: marked('A') } }, /through "properties" alone/],
  ]) {
    it(`is invalid in ${JSON.stringify(properties)}`, () => {
      expect(invalidHeaderAnnotation({ properties })).to.match(fault);
    });
  }
});
