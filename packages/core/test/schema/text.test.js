import { expect } from 'chai';
import fc from 'fast-check';
import { z } from 'zod';
import { loadCompiler } from '../../dist/schema/json-schema.js';
import { parseLosslessly } from '../../dist/schema/json-text.js';
import { findLostDigits } from '../../dist/schema/lost-digits.js';
import { isOutOfTime, patternDegree } from '../../dist/schema/pattern-time.js';
import { limitedPattern, PatternBudget } from '../../dist/schema/patterns.js';
import { parseInput } from '../../dist/schema/standard.js';

const SEED = { seed: 5, numRuns: 500 };

describe('JSON sent as text', () => {
  it('gives back any array or object that was written', () => {
    const property = fc.property(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2), (value, indent) => {
      const text = JSON.stringify([value], null, indent);
      expect(JSON.stringify(parseLosslessly(text, 64), null, indent)).to.equal(text);
    });
    fc.assert(property, SEED);
  });

  it('is what JSON.parse gives, or nothing, whatever the text', () => {
    const unit = fc.constantFrom(...'[]{}",:\\ -.e0', '1', '"a"', '"a":', 'null', '1e999');
    const property = fc.property(fc.string({ unit, maxLength: 8 }), (text) => {
      const parsed = parseLosslessly(text, 64);
      if (parsed !== undefined) expect(parsed).to.eql(JSON.parse(text));
    });
    fc.assert(property, { ...SEED, numRuns: 5000 });
  });

  it('is refused where a key or a digit would be lost, or it is too deep', () => {
    for (const text of ['{"a":1,"a":2}', String.raw`{"a":1,"\u0061":2}`, '9007199254740993', '1e999', '[[[]]]']) {
      expect(parseLosslessly(text, 2), text).to.equal(undefined);
    }
  });
});

describe('a whole number', () => {
  it('is refused whenever parsing has changed it, unless it has become a round one', () => {
    const property = fc.property(fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n }), (whole) => {
      const parsed = JSON.parse(String(whole));
      const issue = findLostDigits({ ids: [parsed] });
      if (Number.isSafeInteger(parsed)) expect(issue).to.equal(undefined);
      else if (!/0{7}$/.test(String(parsed))) expect(issue.path).to.eql(['ids', 0]);
    });
    fc.assert(property, SEED);
  });
});

describe("a user's pattern", () => {
  const SLOW = '^([a-z]+-?)+$';
  const SLOW_TEXT = `${'a'.repeat(60)}!`;

  it('is judged by its worst case', () => {
    const degrees = ['^[a-z*]+$', 'a+$', String.raw`^\d+\d+$`, SLOW, String.raw`^(a*)\1$`].map(patternDegree);
    expect(degrees).to.eql([1, 2, 2, Infinity, Infinity]);
  });

  it('does not see a text, or a list, that is too long anyway', async () => {
    const compile = await loadCompiler();
    const messages = (schema, value) =>
      compile(schema)
        .issues(value)
        .map(({ message }) => message);
    expect(messages({ pattern: SLOW, maxLength: 20 }, SLOW_TEXT)).to.eql(['must not have more than 20 characters']);
    expect(messages({ items: { pattern: SLOW }, maxItems: 1 }, [SLOW_TEXT, ''])).to.eql([
      'must not have more than 1 items',
    ]);
  });

  it('in a zod schema gives way to the size that a text breaks, unless the schema puts that right', async () => {
    const schema = z.object({ slug: z.string().trim().max(20).regex(new RegExp(SLOW)) });
    expect(await parseInput(schema, { slug: SLOW_TEXT })).to.eql({
      issues: [{ path: ['slug'], message: 'must not have more than 20 characters' }],
    });
    expect(await parseInput(schema, { slug: 'a-b'.padEnd(30) })).to.eql({ value: { slug: 'a-b' } });
  });

  it('has one time limit for all the values of a call', () => {
    const budget = new PatternBudget();
    const pause = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
    expect(() => [1, 2, 3].map(() => budget.timed(pause)))
      .to.throw()
      .that.satisfies(isOutOfTime);
    expect(() => budget.timed(() => expect.fail('It ran.')))
      .to.throw()
      .that.satisfies(isOutOfTime);
  });

  it('is stopped at the time limit, and works again afterwards', () => {
    const pattern = limitedPattern(new RegExp(SLOW, 'g'));
    expect(() => pattern.test(SLOW_TEXT))
      .to.throw()
      .that.satisfies(isOutOfTime);
    expect(['a-b', 'a-b', '!'].map((text) => pattern.test(text))).to.eql([true, true, false]);
  });
});
