import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { expect } from 'chai';
import { text } from '../support/clients.js';
import { project } from '../support/project.js';

/** Source for a function that spells out a value with its classes, so that a test sees just what a method received. */
export const SHOW = `
function show(value: any): string {
  if (typeof value === 'bigint') return value + 'n';
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'undefined';
  if (value instanceof Date) return 'Date(' + value.toISOString() + ')';
  if (value instanceof URL) return 'URL(' + value.href + ')';
  if (value instanceof Uint8Array) return value.constructor.name + '(' + [...value] + ')';
  if (value instanceof File) return 'File(' + value.name + ',' + value.size + ')';
  if (Array.isArray(value)) return '[' + value.map(show) + ']';
  if (value instanceof Set) return 'Set' + show([...value]);
  if (value instanceof Map) return 'Map' + show(Object.fromEntries(value));
  const name = Object.getPrototypeOf(value).constructor.name;
  const keys = Object.keys(value).filter((key) => value[key] !== undefined).sort();
  return (name === 'Object' ? '' : name) + '{' + keys.map((key) => key + ':' + show(value[key])) + '}';
}`;

/** An independent reader of a published schema. */
export const validatorOf = (schema) =>
  addFormats(new Ajv({ strict: false, logger: false, ownProperties: true })).compile(schema);

/** Asserts the subset of JSON Schema that every client takes. */
export function expectPortable(root) {
  expect(root).to.include({ type: 'object' }).and.have.property('properties');
  expect(root).not.to.have.any.keys('anyOf', 'oneOf', 'allOf', '$ref');
  expect(new Ajv({ strict: false }).validateSchema(root), 'valid 2020-12').to.equal(true);
  const pending = [root];
  for (const schema of pending) {
    expect(schema).to.be.an('object').and.not.have.any.keys('$schema', '$id');
    expect(schema.type).not.to.be.an('array');
    if (schema.type === 'array') expect(schema).to.have.property('items');
    for (const group of ['properties', '$defs', 'anyOf', 'allOf', 'prefixItems']) {
      pending.push(...Object.values(schema[group] ?? {}));
    }
    pending.push(...[schema.items, schema.additionalProperties || undefined].filter((one) => one !== undefined));
  }
}

/**
 * Serves one tool for each case, which answers with the arguments that its method received.
 *
 * - `takes`: `[arguments, received]`, which the published schema allows too
 * - `mends`: the same, but the published schema does not allow them
 * - `refuses`: `[arguments, message]`, which the published schema refuses too
 * - `stops`: the same, but the published schema allows them
 * - `publishes`: what the schema's `properties` include
 */
export function argumentCases(title, declarations, cases, options) {
  describe(title, () => {
    let server;
    before(async () => {
      const methods = Object.values(cases).map(
        ({ parameters, tool = '' }, index) =>
          `  @McpTool({ name: 't${index}', ${tool} }) m${index}(${parameters}): string { runs++; return show([...arguments]).slice(1, -1); }`,
      );
      const source = `import 'reflect-metadata';\nimport { McpArg, McpIgnore, McpTool } from '@class2mcp/core';
${declarations}\n${SHOW}\nlet runs = 0;
export class Cases {\n  @McpTool({ name: 'runs' }) runs(): string { return String(runs); }\n${methods.join('\n')}\n}\n`;
      server = await project({ 'src/cases.ts': source, ...options?.files }, options).serve();
    });
    Object.entries(cases).forEach(
      ([behaviour, { takes = [], mends = [], refuses = [], stops = [], publishes }], index) => {
        it(behaviour, async () => {
          const { inputSchema } = server.tools[`t${index}`];
          const allows = validatorOf(inputSchema);
          const about = (args) => `${JSON.stringify(args)} against ${JSON.stringify(inputSchema)}`;
          expectPortable(inputSchema);
          if (publishes) expect(inputSchema.properties).to.deep.include(publishes);
          for (const [args] of [...takes, ...stops]) expect(allows(args), about(args)).to.equal(true);
          for (const [args] of [...mends, ...refuses]) expect(allows(args), about(args)).to.equal(false);
          for (const [args, received] of [...takes, ...mends]) {
            expect(text(await server.call(`t${index}`, args)), about(args)).to.equal(received);
          }
          const runs = text(await server.call('runs'));
          for (const [args, message] of [...refuses, ...stops]) {
            const result = await server.call(`t${index}`, args);
            expect(result.isError, about(args)).to.equal(true);
            expect(text(result)).to.match(message);
          }
          expect(text(await server.call('runs')), 'the calls that ran').to.equal(runs);
        });
      },
    );
  });
}
