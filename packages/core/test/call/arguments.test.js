import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'chai';
import * as validator from 'class-validator';
import { createBinder } from '../../dist/call/arguments/binder.js';
import { createClassFacts } from '../../dist/call/class-facts.js';
import { arrayOf, catalogOf, NUMBER, objectOf, ref, STRING } from '../support/shapes.js';

const { ArrayUnique, Matches, MaxLength, ValidateBy } = validator;

/** Binds a method's one parameter, a list of DTOs whose one property has these rules. */
function binderOf(shape, ...rules) {
  class Dto {}
  for (const rule of rules) rule(Dto.prototype, 'value');
  const field = { name: 'list', shape: arrayOf(ref(0)), required: true };
  const entry = { kind: 'tool', name: 'take', parameters: [{ from: 'argument', field }] };
  const types = [objectOf({ value: shape }, { class: 0 })];
  const catalog = catalogOf({ types, entries: [entry], classes: [Dto], libraries: { validator } });
  const bind = createBinder(createClassFacts(catalog))(entry);
  return async (...values) => (await bind({ list: values.map((value) => ({ value })) })).values[0];
}

const refusalOf = (binding) =>
  binding.then(
    () => expect.fail('It was taken.'),
    ({ message }) => message,
  );

describe('the validation of a direct call', () => {
  const SLOW = /^([a-z]+-?)+$/i;
  const SLOW_TEXT = `${'a'.repeat(60)}!`;

  it('spares a pattern the text that a rule of size refuses', async () => {
    const message = await refusalOf(binderOf(STRING, Matches(SLOW), MaxLength(20))(SLOW_TEXT));
    expect(message).to.match(/:\n- list\[0\]\.value: must be shorter than or equal to 20 characters$/);
  });

  it('refuses a text whose pattern runs out of time', async () => {
    expect(await refusalOf(binderOf(STRING, Matches(SLOW))(SLOW_TEXT))).to.match(/took too long/);
  });

  it('stops soon after the last issue that it names', async () => {
    let runs = 0;
    const bind = binderOf(NUMBER, ValidateBy({ name: 'never', validator: { validate: () => ++runs < 0 } }));
    const message = await refusalOf(bind(...Array.from({ length: 5000 }, () => 1)));
    expect(message.split('\n').slice(-2)).to.eql(['- list[49].value: must satisfy never', '- …and more.']);
    expect(runs).to.be.below(500);
  });

  it('judges a long array under @ArrayUnique as the library does, and hands on a plain one', async () => {
    const ids = Array.from({ length: 1000 }, (_, index) => index);
    const [plain, byRemainder] = [ArrayUnique(), ArrayUnique((id) => id % 1000)].map((rule) =>
      binderOf(arrayOf(NUMBER), rule),
    );
    const [{ value }] = await plain([...ids, 1000]);
    expect(Object.getPrototypeOf(value)).to.equal(Array.prototype);
    expect(await refusalOf(plain([...ids, 7]))).to.match(/must be unique/);
    expect(await byRemainder(ids)).to.have.length(1);
    expect(await refusalOf(byRemainder([...ids, 1000]))).to.match(/must be unique/);
  });

  it('refuses more instances than the heap has room for', async () => {
    const from = (path) => JSON.stringify(new URL(path, import.meta.url).href);
    const script = `
      import { createBinder } from ${from('../../dist/call/arguments/binder.js')};
      import { createClassFacts } from ${from('../../dist/call/class-facts.js')};
      import { arrayOf, catalogOf, objectOf, ref, STRING } from ${from('../support/shapes.js')};
      const names = Array.from({ length: 200 }, (_, index) => 'p' + index);
      class Wide { constructor() { for (const name of names) this[name] = undefined; } }
      const entry = { kind: 'tool', name: 'take', parameters: [{ from: 'argument', field: { name: 'list', shape: arrayOf(ref(0)) } }] };
      const types = [objectOf(Object.fromEntries(names.map((name) => [name + '?', STRING])), { class: 0 })];
      const bind = createBinder(createClassFacts(catalogOf({ types, entries: [entry], classes: [Wide] })))(entry);
      try { await bind({ list: Array(100_000).fill({}) }); } catch ({ message }) { console.log(message); }`;
    const flags = ['--max-old-space-size=64', '--input-type=module'];
    const { stdout } = await promisify(execFile)(process.execPath, [...flags, '-e', script]);
    expect(stdout).to.match(/more objects than this server has room for/);
  });
});
