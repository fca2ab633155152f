import { expect } from 'chai';
import fc from 'fast-check';
import { captured, literal, longest, matchWhole, optional, repeated, shortest } from '../dist/call/linear-pattern.js';
import { encodedUri, uriMatcher as matcherWithLists } from '../dist/call/uri-template.js';

const SEED = { seed: 14, numRuns: 500 };

const uriMatcher = (template) => matcherWithLists(template, () => false);

describe('a linear pattern', () => {
  const letters = (constraints) => fc.string({ unit: fc.constantFrom('a', 'b', '-'), ...constraints });
  const short = letters({ minLength: 1, maxLength: 2 });
  const excepted = fc.constantFrom('', 'a', '-');
  const plain = fc.oneof(
    short.map((text) => ({ steps: literal(text), source: text })),
    short.map((text) => ({ steps: repeated(literal(text)), source: `(?:${text})+` })),
    excepted.map((except) => ({ steps: longest(except), source: `[^${except}]+` })),
    excepted.map((except) => ({ steps: shortest(except), source: `[^${except}]+?` })),
  );
  const capturing = fc.oneof(
    plain,
    plain.map(({ steps, source }) => ({ steps: captured(steps), source: `(${source})` })),
  );
  const part = fc.oneof(
    capturing,
    capturing.map(({ steps, source }) => ({ steps: optional(steps), source: `(?:${source})?` })),
  );

  it('captures what the same regular expression does', () => {
    let matches = 0;
    const property = fc.property(fc.array(part, { maxLength: 5 }), letters({ maxLength: 8 }), (parts, text) => {
      const expected = new RegExp(`^${parts.map(({ source }) => source).join('')}$`).exec(text)?.slice(1);
      if (expected) matches++;
      const pattern = parts.flatMap(({ steps }) => steps);
      expect(matchWhole(pattern, text)).to.deep.equal(expected);
    });
    fc.assert(property, { ...SEED, numRuns: 2000 });
    expect(matches).to.be.above(200);
  });
});

describe('a URI template, on any input', () => {
  const value = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 6 });
  const encode = (text) => encodeURIComponent(text).replaceAll('.', '%2E');

  it('reads back the values that were put into it', () => {
    const match = uriMatcher('shop://{a}/x{/b}{?e,f*}{#g}');
    const values = { a: value, b: value, c: value, d: value, e: value, f: fc.array(value, { minLength: 1 }), g: value };
    const property = fc.property(fc.record(values, { noNullPrototype: true }), ({ a, b, c, d, e, f, g }) => {
      const query = [...f.map((each) => `f=${encode(each)}`), `e=${encode(e)}`].join('&');
      expect(match(`shop://${encode(a)}/x/${encode(b)}?${query}#${encode(g)}`)).to.deep.equal({ a, b, e, f, g });
      expect(uriMatcher('shop://x{;d}')(`shop://x;d=${encode(d)}`)).to.deep.equal({ d });
      expect(uriMatcher('shop://x{.c}')(`shop://x.${encode(c)}`)).to.deep.equal({ c });
    });
    fc.assert(property, { ...SEED, numRuns: 200 });
  });

  it('never throws, and gives only variables that it names', () => {
    const expression = fc
      .tuple(fc.constantFrom('', ...'+#./;?&'), fc.constantFrom('a', 'b*', 'a,b', 'a:3', '__proto__'))
      .map(([operator, names]) => `{${operator}${names}}`);
    const piece = fc.constantFrom(...'ab/.;?&#=,%{}(\\\né', '%2', '%41', '%ff', '\ud800', '__proto__');
    const text = fc.string({ unit: piece, maxLength: 10 });
    const property = fc.property(fc.array(expression, { maxLength: 4 }), text, (expressions, rest) => {
      const found = uriMatcher(`x:${expressions.join('')}`)(encodedUri(`x:${rest}`)) ?? {};
      expect(['a', 'b', '__proto__']).to.include.members(Object.keys(found));
      expect(Object.getPrototypeOf(found)).to.equal(Object.prototype);
    });
    fc.assert(property, SEED);
  });

  it('refuses a long near miss that a regular expression would take years over', () => {
    const match = uriMatcher('shelf://{a}-{b}-{c}-{d}-{e}-{f}.txt');
    expect(match(`shelf://${'-'.repeat(8000)}`)).to.equal(undefined);
    expect(match(`shelf://${'-'.repeat(8000)}.txt`)).to.include({ a: '-', e: '-' });
  });
});
