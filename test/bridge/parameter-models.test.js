import { createModel, createToolModel } from '@class2mcp/bridge';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'chai';
import { IsEmail, validate, validateSync } from 'class-validator';
import fc from 'fast-check';
import { project } from '../support/project.js';
import { object, schemas, values } from './schemas.js';

const admits = (schema, value) => createModel(schema).check(value).length === 0;
const roundTrip = (value) => JSON.parse(JSON.stringify(value));

describe('a run-time parameter model', () => {
  const schema = {
    ...object(
      {
        sql: { type: 'string', description: 'The query.' },
        timeout: { type: 'integer', maximum: 300, default: 30 },
        mode: { type: 'string', default: null },
        windows: { type: 'array', items: { $ref: '#/$defs/Window' } },
        blob: { type: 'string', format: 'binary' },
      },
      ['sql'],
    ),
    additionalProperties: false,
    $defs: {
      Window: object({
        since: { type: 'string', format: 'date-time' },
        day: { type: 'string', format: 'date' },
        rows: { type: 'integer', minimum: 1, default: 10 },
      }),
    },
  };
  const Query = createModel(schema, 'Query');
  const given = { sql: 'x', blob: 'aGk=', windows: [{ since: '2026-01-01T01:00:00+01:00', day: '2026-02-03' }] };

  it('describes its fields, without a default that fails its own schema', () => {
    const sql = { schema: schema.properties.sql, required: true, default: undefined, description: 'The query.' };
    expect([Query.fields.sql, Query.fields.timeout.default, Query.fields.mode.default]).to.eql([sql, 30, undefined]);
  });

  it('parses into nested instances, dates and bytes, and leaves its input alone', () => {
    const before = structuredClone(given);
    const query = Query.parse(given);
    const [window] = query.windows;
    expect([query instanceof Query, 'mode' in query, window.constructor.name]).to.eql([true, false, 'Window']);
    expect({ ...window }).to.eql({ since: new Date('2026-01-01Z'), day: new Date('2026-02-03Z'), rows: 10 });
    expect([[...query.blob], given]).to.eql([[104, 105], before]);
  });

  it('writes valid JSON again: the text that it read, or the right form of a new value', () => {
    const query = Query.parse(given);
    expect(roundTrip(query)).to.eql({ ...given, timeout: 30, windows: [{ ...given.windows[0], rows: 10 }] });
    query.windows.push({ day: new Date('2026-03-04T05:06:07Z') });
    query.windows[0].since.setUTCFullYear(2030);
    query.blob = Uint8Array.of(255);
    const { windows, blob } = roundTrip(query);
    expect([windows[0].since, windows[1].day, blob]).to.eql(['2030-01-01T00:00:00.000Z', '2026-03-04', '/w==']);
  });

  it('throws with the path of each issue', () => {
    expect(() => Query.parse({ windows: [{}, { rows: 0 }], 'a/b': 1 }))
      .to.throw(/not a valid Query:\n- sql: Is required/)
      .with.property('issues')
      .that.satisfies((issues) =>
        expect(issues.map(({ path }) => path)).to.eql([['sql'], ['windows', 1, 'rows'], ['a/b']]),
      );
  });

  it("takes a union's first matching branch, with that branch's defaults", () => {
    const branch = (kind, more) => ({ title: kind, ...object({ kind: { const: kind }, ...more }, ['kind']) });
    const oneOf = [branch('Cat', { lives: { default: 9 } }), branch('Dog', { born: { format: 'date' } })];
    const Pets = createModel(object({ pets: { items: { oneOf } } }));
    const [cat, dog] = Pets.parse({ pets: [{ kind: 'Cat' }, { kind: 'Dog', born: '2020-01-01' }] }).pets;
    expect([cat.constructor.name, cat.lives, dog.constructor.name, dog.lives]).to.eql(['Cat', 9, 'Dog', undefined]);
    expect(dog.born).to.be.instanceOf(Date);
  });

  it('copies defaults, and skips one that would break the object or never end', () => {
    const Tree = createModel({
      ...object({ tags: { default: [] }, card: { default: 'x' }, next: { $ref: '#', default: {} } }),
      dependentRequired: { card: ['address'] },
    });
    Tree.parse({}).tags.push(1);
    const tree = Tree.parse({});
    expect([roundTrip(tree), tree.next instanceof Tree]).to.eql([{ tags: [], next: { tags: [] } }, true]);
  });

  it('keeps __proto__ as data', () => {
    const parsed = createModel(object({ a: {} })).parse(JSON.parse('{"__proto__":{"admin":true}}'));
    expect([parsed.admin, JSON.stringify(parsed)]).to.eql([undefined, '{"__proto__":{"admin":true}}']);
  });

  it("is judged by class-validator's validate, nested values and stray keys too", async () => {
    const query = Query.parse(given);
    expect(await validate(query)).to.eql([]);
    Object.assign(query.windows[0], { rows: 0 });
    Object.assign(query, { sql: undefined, stray: 1 });
    expect(validateSync(query).map(({ property }) => property)).to.eql(['sql', 'windows', '$']);
    expect(validateSync(query.windows[0])[0].constraints.jsonSchema).to.match(/^rows: /);
  });

  it('is judged so too if class-validator is first used after the instance was made', async () => {
    const script = project({
      'main.js': `import { createModel } from '@class2mcp/bridge';
        const value = createModel({ properties: { n: { maximum: 1 } } }).parse({ n: 1 });
        const { validate } = await import('class-validator');
        console.log((await validate(value)).length, (await validate(Object.assign(value, { n: 2 })))[0].property);`,
    });
    expect(await script.succeed(script.node('main.js'))).to.equal('0 n\n');
  });

  it("extends a base for a tool, with the base's methods and rules but not its state", () => {
    class Action {
      owner = 'nobody';
      describe() {
        return `${this.constructor.name} ${this.sql}`;
      }
    }
    IsEmail()(Action.prototype, 'owner');
    const action = createToolModel({ name: 'query', inputSchema: schema }, { base: Action }).parse({ sql: 'x' });
    expect([action instanceof Action, action.describe()]).to.eql([true, 'query_parameters x']);
    expect(roundTrip(action)).to.eql({ sql: 'x', timeout: 30 });
    expect(validateSync(action).map(({ property }) => property)).to.eql(['owner']);
  });

  it('is a Standard Schema, also as a subclass', () => {
    class Mine extends Query {}
    expect(Mine['~standard'].validate({ sql: 'x' }).value).to.be.instanceOf(Mine);
    expect(Mine['~standard'].validate({}).issues).to.eql([{ path: ['sql'], message: 'Is required.' }]);
    expect(Query['~standard'].jsonSchema.input()).to.eql(schema);
  });
});

describe("a model's schema", () => {
  it('is compiled once when equal, left untouched, and kept apart from another with its $id', () => {
    const named = (type) =>
      Object.freeze({ $id: 'urn:shop:a', $ref: '#/$defs/a', $defs: Object.freeze({ a: { type } }) });
    expect(createModel(named('string'))).to.equal(createModel(named('string')));
    expect([admits(named('string'), 1), admits(named('number'), 1)]).to.eql([false, true]);
  });

  it('may be draft-07, or have the habits of OpenAPI and of other languages', () => {
    const draft7 = { $schema: 'http://json-schema.org/draft-07/schema#' };
    for (const [source, good, bad] of [
      [{ ...draft7, items: [{ type: 'string' }], additionalItems: false }, ['a'], ['a', 1]],
      [
        { ...draft7, definitions: { a: { $id: '#a', type: 'string' } }, items: { $ref: '#a', maxLength: 1 } },
        ['ab'],
        [1],
      ],
      [{ ...draft7, dependencies: { a: ['b'], c: { required: ['d'] } } }, { a: 1, b: 1 }, { c: 1 }],
      [{ items: { $ref: '#/components/a' }, components: { a: { type: 'string', nullable: true } } }, [null], [1]],
      [{ minimum: 1, exclusiveMinimum: true, required: null }, 2, 1],
      [{ pattern: String.raw`^[\w-.]+\_\-{x}\Z` }, 'a-._-{x}', 'a!_-{x}'],
      [{ pattern: String.raw`^(?P<name>[a\-z\ ])$` }, '-', 'b'],
      [{ format: 'url' }, 'http://127.0.0.1/', 'a b'],
      [{ $dynamicAnchor: 'n', type: 'array', items: { $dynamicRef: '#n' } }, [[]], [1]],
    ]) {
      expect([admits(source, good), admits(source, bad)], JSON.stringify(source)).to.eql([true, false]);
    }
  });

  it('is refused if it is invalid, too large, or multiplies its references', () => {
    const doubling = Array.from({ length: 40 }, (_, n) => [n, { anyOf: Array(2).fill({ $ref: `#/$defs/${n + 1}` }) }]);
    const bomb = { $ref: '#/$defs/0', $defs: { ...Object.fromEntries(doubling), 40: false } };
    const large = { description: 'x'.repeat(2 ** 20) };
    for (const source of [null, [], { required: 'a' }, { $ref: '#' }, { $ref: '#/nope' }, large, bomb]) {
      expect(() => createModel(source))
        .to.throw()
        .with.property('code', 'invalid-json-schema');
    }
  });

  it('cannot hold the process with a pattern that backtracks', () => {
    const Model = createModel({ pattern: '^(a+)+$' });
    expect([Model.check('aaa'), Model.check(`${'a'.repeat(60)}!`)[0].message]).to.eql([
      [],
      'Could not be checked: it took over 1000 ms.',
    ]);
  });

  it('cannot hold it with references that double the work at each level of the value', () => {
    let nested = [];
    for (let level = 0; level < 60; level++) nested = [nested];
    const Model = createModel({ items: { allOf: [{ $ref: '#' }, { $ref: '#' }] } });
    expect([Model.check([[]]), Model.check(nested)[0].message]).to.eql([
      [],
      'Could not be checked: it took over 1000 ms.',
    ]);
  });

  it('gets the verdicts that Ajv gives, and whatever it parses is valid JSON for it again', () => {
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    const property = fc.property(
      schemas({ formats: false }),
      fc.array(values, { minLength: 20, maxLength: 20 }),
      (source, samples) => {
        const [Model, judge] = [createModel(source), ajv.compile(source)];
        for (const value of samples) {
          expect(Model.check(value).length === 0, JSON.stringify(value)).to.equal(judge(value));
          if (judge(value)) expect(judge(roundTrip(Model.parse(value)))).to.equal(true);
        }
      },
    );
    fc.assert(property, { seed: 7, numRuns: 100 });
  });
});
