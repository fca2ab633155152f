import { expect } from 'chai';
import fc from 'fast-check';
import { checkOptions } from '../dist/api/options/check.js';

const ICONS = [{ src: 'https://example.com/icon.png' }];
const GOOD = {
  icons: ICONS,
  parsers: { description: ['jsdoc'] },
  plugins: { mine: { from: './mine.js' } },
  tools: { 'Shop.find': { title: 'Find', icons: ICONS, args: { word: { description: 'A word.' } } } },
  routes: { entry: 'src/main.ts' },
  auth: { issuer: 'https://example.com', resource: 'https://example.com/mcp' },
  limits: { rate: { calls: 1, perMs: 1000 } },
  results: { fields: true },
  tasks: { waitMs: 1 },
  files: { folder: 'inbox' },
};

const pathsIn = (value) =>
  Object.entries(typeof value === 'object' ? value : {}).flatMap(([key, inner]) => [
    [key],
    ...pathsIn(inner).map((path) => [key, ...path]),
  ]);

function withValue(path, value) {
  const options = JSON.parse(JSON.stringify(GOOD));
  path.slice(0, -1).reduce((holder, key) => holder[key], options)[path.at(-1)] = value;
  return options;
}

describe('the check of the options', () => {
  for (const [path, nearest] of [
    [['tools', 'Shop.find', 'scope'], 'scopes'],
    [['tools', 'Shop.find', 'args', 'word', 'requird'], 'required'],
    [['tools', 'Shop.find', 'icons', 0, 'size'], 'sizes'],
    [['icons', 0, 'mimetype'], 'mimeType'],
    [['plugins', 'mine', 'option'], 'options'],
    [['limits', 'rate', 'perms'], 'perMs'],
  ]) {
    it(`suggests the nearest for ${path.join('.')}`, () => {
      expect(() => checkOptions(withValue(path, 1))).to.throw(
        new RegExp(`no option "${path.join('.')}".*\\n.*Did you mean "${String(nearest)}"`),
      );
    });
  }

  it('takes a value at any place, or refuses it with a code', () => {
    let refused = 0;
    const holds = (path, value) => {
      try {
        checkOptions(withValue(path, value));
      } catch (error) {
        refused++;
        expect(error.code, error.stack).to.be.oneOf(['unknown-option', 'invalid-option']);
      }
    };
    fc.assert(fc.property(fc.constantFrom(...pathsIn(GOOD)), fc.jsonValue(), holds), { seed: 15, numRuns: 1000 });
    expect(refused).to.be.above(500);
  });
});
