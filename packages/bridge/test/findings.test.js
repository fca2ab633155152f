import { expect } from 'chai';
import { providerFindings } from '../dist/internal.js';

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
});
