import { once } from 'node:events';
import { createServer } from 'node:http';
import Anthropic from '@anthropic-ai/sdk';
import { transformJSONSchema } from '@anthropic-ai/sdk/lib/transform-json-schema';
import { toFunction } from '@class2mcp/bridge';
import { GoogleGenAI } from '@google/genai';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'chai';
import fc from 'fast-check';
import OpenAI from 'openai';
import { toStrictJsonSchema } from 'openai/lib/transform';
import { onCleanup, until } from '../support/lifetime.js';
import { projectAt, userTsc } from '../support/project.js';
import { object, schemas, values } from './schemas.js';
import { here, open, tool, unruly } from './servers.js';

const SEEDED = { seed: 7, numRuns: 200 };
const ajv = new Ajv2020({ strict: false, validateFormats: false });
const convert = (inputSchema, format, strict) => toFunction({ name: 'a', inputSchema }, format, { strict });
const openai = (inputSchema, strict = true) => convert(inputSchema, 'openai-responses', strict);

describe('a tool as a function', () => {
  it('has the shape of each format', () => {
    const inputSchema = object({ city: { type: 'string' } }, ['city']);
    const weather = { name: 'get', description: 'Forecast', inputSchema };
    const named = { name: 'mcp__sky__get', description: 'Forecast' };
    const as = (format) => toFunction(weather, format, { serverId: 'sky' });
    expect(as('openai')).to.eql({ type: 'function', function: { ...named, parameters: inputSchema, strict: false } });
    expect(as('openai-responses')).to.eql({ type: 'function', ...named, parameters: inputSchema, strict: false });
    expect(as('anthropic')).to.eql({ ...named, input_schema: inputSchema });
    expect(as('gemini')).to.eql({ ...named, parametersJsonSchema: inputSchema });
    expect(() => as('claude')).to.throw(/openai, openai-responses, anthropic, gemini/);
  });

  it("is of the type that each provider's package asks for", async () => {
    const { node, succeed } = projectAt(here);
    const flags = '--noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node'.split(' ');
    await succeed(node(userTsc, ...flags, 'fixtures/provider-types.ts'));
  });

  it('has in its description what strict mode cannot carry', () => {
    const site = { type: 'string', format: 'uri', description: 'Where.' };
    const schema = object({ site, count: { type: 'integer', minimum: 1 } });
    expect(openai(schema).parameters.properties).to.eql({
      site: { type: ['string', 'null'], description: 'Where. (format: "uri")' },
      count: { type: ['integer', 'null'], minimum: 1 },
    });
    expect(convert(schema, 'anthropic', true).input_schema.properties).to.eql({
      site,
      count: { type: 'integer', description: '(minimum: 1)' },
    });
  });

  it('stays out of strict mode if that would keep the model from sending what the tool takes', () => {
    for (const a of [{}, { type: 'object' }, { type: 'object', additionalProperties: { type: 'string' } }]) {
      expect(openai(object({ a }))).to.deep.include({ strict: false, parameters: object({ a }) });
    }
    const tree = object({ next: { $ref: '#' } });
    expect([openai(tree).strict, convert(tree, 'anthropic', true).strict, openai({}).strict]).to.eql([
      true,
      undefined,
      true,
    ]);
  });

  it('merges thousands of parts, whether they share a property or not', () => {
    const parts = Array.from({ length: 9000 }, (_, n) => object({ a: { const: n }, [`p${n}`]: { type: 'null' } }));
    for (const keyword of ['allOf', 'anyOf']) {
      const { properties } = openai({ [keyword]: parts }, false).parameters;
      expect([Object.keys(properties).length, properties.a[keyword].length]).to.eql([9001, 9000]);
    }
  });

  it("is left as it is by the providers' own strict converters, whatever its schema", () => {
    // Anthropic's converter drops the type beside an enum, which says the same.
    const untyped = (schema) =>
      JSON.parse(JSON.stringify(schema, (_, one) => (one?.enum ? { ...one, type: undefined } : one)));
    let strictOnes = 0;
    const property = fc.property(schemas(), (schema) => {
      const [first, second] = [openai(schema), convert(schema, 'anthropic', true)];
      if (first.strict) expect(toStrictJsonSchema(first.parameters)).to.eql(first.parameters);
      if (second.strict) expect(transformJSONSchema(second.input_schema)).to.eql(untyped(second.input_schema));
      for (const one of [first.parameters, second.input_schema]) expect(ajv.validateSchema(one)).to.equal(true);
      if (first.strict && second.strict) strictOnes++;
    });
    fc.assert(property, SEEDED);
    expect(strictOnes).to.be.above(SEEDED.numRuns / 3);
  });

  it('has a plain object for its root outside strict mode, which admits all that the tool does', () => {
    const property = fc.property(schemas(), fc.array(values, { minLength: 20, maxLength: 20 }), (schema, samples) => {
      const { parameters } = openai(schema, false);
      expect(parameters)
        .to.include.keys('type', 'properties')
        .and.not.to.have.any.keys('anyOf', 'oneOf', 'allOf', '$ref');
      const [original, offered] = [ajv.compile(schema), ajv.compile(parameters)];
      for (const value of samples.filter((one) => original(one))) {
        expect(offered(value), JSON.stringify(value)).to.equal(true);
      }
    });
    fc.assert(property, { ...SEEDED, numRuns: SEEDED.numRuns / 2 });
  });
});

describe("a bridge's functions", () => {
  const shape = (kind, more) => ({
    ...object({ kind: { const: kind }, ...more }, ['kind']),
    additionalProperties: false,
  });
  const shapes = [shape('dot', { label: { type: ['string', 'null'] } }), shape('box', { size: { type: 'number' } })];
  const tools = [
    tool('draw', { shapes: { type: 'array', items: { oneOf: shapes } }, note: { type: ['string', 'null'] } }),
    { name: 'one', inputSchema: { type: 'object', oneOf: shapes } },
    tool('search', {
      $filter: { type: 'string' },
      tags: { type: 'array', items: { type: 'string' }, uniqueItems: true },
    }),
  ];
  const many = Array.from({ length: 130 }, (_, n) => tool(`t${n}`));
  let live;
  let bridge;
  const echoed = async (name, args) => (await bridge.executeByName(`mcp__art__${name}`, JSON.stringify(args))).text;
  before(async () => {
    live = await open({ art: unruly({ tools }), many: unruly({ tools: many }), plain: unruly() });
    ({ bridge } = live);
  });

  it('lose the nulls that strict mode added, at any depth, and keep those that the tool takes', async () => {
    const args = {
      shapes: [
        { kind: 'box', size: null },
        { kind: 'dot', label: null },
      ],
      note: null,
    };
    expect(await echoed('draw', args)).to.equal('{"shapes":[{"kind":"box"},{"kind":"dot","label":null}],"note":null}');
    expect(await echoed('one', { kind: 'box', size: 2, label: null })).to.equal('{"kind":"box","size":2}');
    expect(await echoed('one', { kind: null })).to.match(/invalid/);
  });

  it('still enforce what a format could not carry', async () => {
    expect(await echoed('search', { tags: ['a', 'a'] })).to.match(/tags: Duplicate/);
    expect(await echoed('one', { kind: 'dot', size: 2 })).to.match(/invalid/);
  });

  it('rename an argument that Anthropic would refuse, and name it back', async () => {
    const [{ input_schema }] = bridge.functions('anthropic', { include: ['search'] });
    const [alias] = Object.keys(input_schema.properties);
    expect(alias).to.match(/^[\w.-]{1,64}$/);
    expect(await echoed('search', { [alias]: 'x' })).to.equal('{"$filter":"x"}');
  });

  it("are refused past the provider's count, and narrowed by the filters", () => {
    expect(() => bridge.functions('openai')).to.throw(/OpenAI takes 128[^]*`services`, `include` or `exclude`/);
    expect(bridge.functions('anthropic', { strict: true }).filter(({ strict }) => strict)).to.have.length(20);
    expect(() => bridge.functions('openai', { services: ['arts'] })).to.throw(/no server "arts"/);
    const chosen = bridge.functions('anthropic', { include: ['mcp__art__*', 't12*'], exclude: ['t12*5', 'one'] });
    expect(chosen).to.have.length(2 + 10);
    expect(bridge.functions('gemini', { include: [] })).to.eql([]);
  });

  it('are the same array until a list changes or a server goes down', async () => {
    const list = () => bridge.functions('openai', { services: ['plain'] });
    const first = list();
    expect([list() === first, Object.isFrozen(first[0].function.parameters)]).to.eql([true, true]);
    await live.ask('plain', 'add', { name: 'fresh' });
    await until(() => list().length === first.length + 1, 'the new function');
    await bridge.disconnect('plain');
    expect(list()).to.eql([]);
  });

  it("reach the wire unchanged through each provider's client", async () => {
    const bodies = [];
    const standIn = createServer(async (request, response) => {
      bodies.push(JSON.parse(Buffer.concat(await request.toArray())));
      response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
    }).listen(0, '127.0.0.1');
    onCleanup(() => standIn.close().closeAllConnections());
    await once(standIn, 'listening');
    const [baseURL, apiKey, model] = [`http://127.0.0.1:${standIn.address().port}`, 'none', 'any'];
    const formats = ['openai', 'openai-responses', 'anthropic', 'gemini'];
    const offered = formats.map((format) => bridge.functions(format, { services: ['art'], strict: true }));
    await new OpenAI({ baseURL, apiKey }).chat.completions.create({ model, messages: [], tools: offered[0] });
    await new OpenAI({ baseURL, apiKey }).responses.create({ model, tools: offered[1] });
    await new Anthropic({ baseURL, apiKey }).messages.create({ model, max_tokens: 1, messages: [], tools: offered[2] });
    const gemini = new GoogleGenAI({ apiKey, vertexai: false, httpOptions: { baseUrl: baseURL } });
    await gemini.models.generateContent({ model, contents: 'hi', config: { tools: offered[3] } });
    expect(bodies.map((body) => body.tools)).to.eql(offered);
  });
});
