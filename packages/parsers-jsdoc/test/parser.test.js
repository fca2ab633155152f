import jsdoc from '@class2mcp/parsers-jsdoc';
import { expect } from 'chai';
import fc from 'fast-check';
import { parseComment } from '../dist/docs/comment.js';

const doc = (text) => parseComment(`/**\n${text.replaceAll(/^/gm, ' * ')}\n */`);
const method = (text) => jsdoc.parseDescription({ name: 'run', doc: doc(text), decorators: [] });
const value = (text, schema = {}, more) =>
  jsdoc.parseParameter({ name: 'size', doc: doc(text), schema, decorators: [], ...more });

describe('a comment', () => {
  it('has tags on one line or on many', () => {
    expect(parseComment('/** Size. @minimum 1 @integer */')).to.eql({
      text: 'Size.',
      tags: [
        { name: 'minimum', text: '1' },
        { name: 'integer', text: '' },
      ],
    });
  });
  it('starts no tag inside an address, a package name, a link or code', () => {
    const text = 'Mail a@b.co about @scope/name, `@mcpTool x`, {@link A} or @McpTool().\n```\n@mcpTool\n```';
    expect(doc(text)).to.eql({ text, tags: [] });
  });
  it('reads the same with any line ending', () => {
    const line = fc.stringMatching(/^[a-z@ *`.-]{0,12}$/);
    const sameWith = (lines, ending) =>
      expect(parseComment(`/** ${lines.join(ending)} */`)).to.eql(parseComment(`/** ${lines.join('\n')} */`));
    fc.assert(
      fc.property(fc.array(line), fc.constantFrom('\r\n', '\r'), (lines, ending) => void sameWith(lines, ending)),
      { seed: 1 },
    );
  });
});

describe('the jsdoc parser, of a method', () => {
  it('gives its text, with links in words', () => {
    expect(method('Like {@link Orders.list}, see {@link https://x.test|the guide}.\n@param a A.')).to.eql({
      description: 'Like Orders.list, see the guide (https://x.test).',
    });
  });
  it('adds what it returns, and that it is deprecated', () => {
    expect(method('Lists.\n@returns {Order[]} - The orders.\n@deprecated Use find.').description).to.equal(
      'Lists.\n\nReturns: The orders.\n\nDeprecated: Use find.',
    );
  });
  it('leaves the description to others where it has only notes', () =>
    expect(method('@returns The orders.')).to.equal(undefined));
  it('takes a name and a title', () =>
    expect(method('@mcpTool twice\n@title Double')).to.eql({ name: 'twice', title: 'Double' }));
  it('refuses a sentence for a name', () => expect(() => method('@mcpTool Doubles a number')).to.throw(/one name/));
});

describe('the jsdoc parser, of a value', () => {
  const [number, string] = [{ type: 'number' }, { type: 'string' }];
  for (const [text, schema, expected] of [
    [
      '@integer @minimum -1.5 @exclusiveMaximum 1_000 @multipleOf 2',
      number,
      { type: 'integer', minimum: -1.5, exclusiveMaximum: 1000, multipleOf: 2 },
    ],
    [
      '@minLength 1 must not be empty\n@MAXLENGTH 5\n@format email',
      string,
      { minLength: 1, maxLength: 5, format: 'email' },
    ],
    ['@pattern ^a b+$', string, { pattern: '^a b+$' }],
    ['@pattern /^\\d+$/', string, { pattern: '^\\d+$' }],
    ['@default 20\n@example 1\n@example 2', number, { default: 20, examples: [1, 2] }],
    ["@default 20\n@example 'a'", string, { default: '20', examples: ['a'] }],
    [
      '@minItems 1 @uniqueItems @format uuid',
      { type: 'array', items: string },
      { minItems: 1, uniqueItems: true, items: { format: 'uuid' } },
    ],
    ['@deprecated', string, { deprecated: true }],
  ]) {
    it(`reads ${text.replaceAll('\n', ' ')}`, () => expect(value(text, schema)).to.eql({ schema: expected }));
  }
  it('takes a default that the type cannot hold for prose', () => {
    expect(value('Size.\n@default the number of cores', number)).to.eql({ description: 'Size.' });
  });
  it("reads the method's tags that name it", () => {
    const more = { method: { doc: doc('@minimum size 1\n@maximum other 2\n@isInt size') } };
    expect(value('', number, more)).to.eql({ schema: { minimum: 1, type: 'integer' } });
  });
  for (const text of [
    '@minimum',
    '@minimum one',
    '@maxLength -1',
    '@minItems 1.5',
    '@multipleOf 0',
    '@pattern (',
    '@pattern /a/i',
    '@format',
    '@minimum 2 @maximum 1',
  ]) {
    it(`refuses ${text}`, () => expect(() => value(text)).to.throw(new RegExp(`${text.split(' ')[0]} on "size"`)));
  }
});
