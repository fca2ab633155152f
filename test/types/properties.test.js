import { expect } from 'chai';
import fc from 'fast-check';
import { text } from '../support/clients.js';
import { project } from '../support/project.js';
import { expectPortable, SHOW, validatorOf } from './cases.js';
import { damage, types } from './generated-types.js';

const seed = Number(process.env.SEED ?? 4);
const generated = fc.sample(types(3), { seed, numRuns: 80 });

describe(`generated types, seed ${seed}`, () => {
  let server;
  before(async () => {
    const methods = generated.map(
      (
        { source },
        at,
      ) => `  @McpTool({ name: 'show${at}' }) show${at}(value: ${source}, _?: 0): string { return show(value); }
  @McpTool({ name: 'echo${at}' }) echo${at}(value: ${source}, _?: 0): { value: ${source} } { return { value }; }`,
    );
    const declarations = [...new Set(generated.flatMap((type) => type.declarations))].join('\n');
    const source = `import { McpTool } from '@class2mcp/core';\n${declarations}\n${SHOW}\nexport class G {\n${methods.join('\n')}\n}`;
    server = await project({ 'src/generated.ts': source }).serve();
  });

  const forEachValue = async (more, check) => {
    for (const [at, type] of generated.entries()) {
      const allows = validatorOf(server.tools[`show${at}`].inputSchema);
      const property = fc.asyncProperty(type.values, more, (value, extra) =>
        check({ at, type, allows, ...value }, extra),
      );
      await fc.assert(property, { seed, numRuns: 8, endOnFailure: true });
    }
  };

  it('publishes a portable schema with no reference and no empty subschema', () => {
    for (const [at, { source }] of generated.entries()) {
      const { inputSchema } = server.tools[`show${at}`];
      expectPortable(inputSchema);
      expect(JSON.stringify(inputSchema), source).not.to.match(/\$ref|"(p\d|value|additionalProperties)":\{\}/);
    }
  });

  it('allows each value of a type, and delivers the real thing', () =>
    forEachValue(fc.constant(), async ({ at, type, allows, json, shown }) => {
      expect(allows({ value: json }), type.source).to.equal(true);
      expect(text(await server.call(`show${at}`, { value: json })), type.source).to.equal(shown);
    }));

  it('sends back what it took, under the output schema', () =>
    forEachValue(fc.constant(), async ({ at, type, json }) => {
      const result = await server.call(`echo${at}`, { value: json });
      expect(text(result), type.source).to.equal(JSON.stringify({ value: json }));
    }));

  it('reads an array or object that was sent as text as the same value', () =>
    forEachValue(fc.constant(), async ({ at, type, json, shown }) => {
      if (type.family !== 'array' && type.family !== 'object') return;
      expect(text(await server.call(`show${at}`, { value: JSON.stringify(json) })), type.source).to.equal(shown);
    }));

  it('refuses a damaged value exactly when the published schema does', () => {
    // None of these can be repaired into a value of another type.
    const swaps = fc.constantFrom('x!', 0.5, true, [], {}, [[]], { p0: 'x!' }, { unknown: true });
    return forEachValue(
      fc.tuple(fc.array(fc.nat(), { maxLength: 4 }), swaps),
      async ({ at, type, allows, json }, [path, swap]) => {
        const args = { value: damage(json, path, swap) };
        const result = await server.call(`show${at}`, args);
        expect(!result.isError, `${type.source} ${JSON.stringify(args)}`).to.equal(allows(args));
        if (result.isError) expect(text(result)).to.match(/\n- value/);
      },
    );
  });
});
