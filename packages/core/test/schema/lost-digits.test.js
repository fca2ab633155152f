import { expect } from 'chai';
import fc from 'fast-check';
import { findLostDigits } from '../../dist/schema/lost-digits.js';
import { parseMessage } from '../../dist/serve/parse-message.js';

describe('a message with a whole number that parsing rounds', () => {
  it('has it found among the arguments, whatever text comes before, and keeps all else', () => {
    const rounded = fc.tuple(fc.constantFrom('', '-'), fc.integer({ min: 16, max: 400 }));
    const text = fc.string({ unit: fc.constantFrom('\\', '"', ':', '1000000000000000000001') });
    const holds = fc.property(rounded, text, ([sign, zeros], note) => {
      const digits = `${sign}1${'0'.repeat(zeros)}1`;
      const params = `{"arguments":{"note":${JSON.stringify(note)},"mass":6.02e23,"id":${digits}},"_meta":{"at":${digits}}}`;
      const [, { params: read }] = parseMessage(`[null,{"params":${params}}]`);
      expect(findLostDigits(read.arguments).path).to.eql(['id']);
      expect([read.arguments.note, read._meta.at]).to.eql([note, Number(digits)]);
    });
    fc.assert(holds, { seed: 19 });
  });
});
