import { expect } from 'chai';
import { text } from '../support/clients.js';
import { project } from '../support/project.js';

const SOURCE = `import { McpTool } from '@class2mcp/core';
import { z } from 'zod';
export class Label {
  static shape = z.object({ words: z.string().min(3).transform((list) => list.split(',')) });
  words!: string[];
}
export class Pair { socks!: number; }
export class Drawer { pairs!: Pair[]; }
export class Pantry {
  @McpTool() label(labels: Label[]): string { return JSON.stringify(labels); }
  @McpTool() wash(drawer: Drawer, size?: { w: number }): string { return (globalThis as any).seen.splice(0).join(); }
}`;

const RUNTIME = `globalThis.seen = [];
export default {
  schema: (type) => type.shape,
  async validate(instance) {
    seen.push(instance.constructor.name);
    return instance.socks % 2 ? [{ path: ['socks'], message: 'must be even' }] : undefined;
  },
};`;

const PLUGIN = `export default {
  runtime: './runtime.js',
  parseParameter: ({ name }) => (name === 'size' ? { wire: { type: 'string', pattern: '^\\\\d+x\\\\d+$' } } : undefined),
  controllers: {
    claims: ({ methods }) => methods.some(({ name }) => name === 'fit'),
    routes: () => [{ method: 'fit', verb: 'get', path: '/fit', inputs: () => [{ in: 'query', key: 'size', index: 0 }] }],
  },
};`;

describe("a plugin's say in values", () => {
  let [pantry, server] = [];
  before(async () => {
    pantry = project({
      'src/pantry.ts': SOURCE,
      'runtime.js': RUNTIME,
      'plugin.js': PLUGIN,
      'class2mcp.config.json': { naming: 'method', plugins: { pantry: './plugin.js' } },
    });
    server = await pantry.serve();
  });
  const said = async (name, args) => text(await server.call(name, args));

  it("publishes the input of a class's schema, and hands the method its output", async () => {
    expect(server.tools.label.inputSchema.properties.labels.items.properties).to.eql({
      words: { type: 'string', minLength: 3 },
    });
    expect(await said('label', { labels: [{ words: 'a,b' }] })).to.equal('[{"words":["a","b"]}]');
    expect(await said('label', { labels: [{ words: 'a' }] })).to.match(/labels\[0\]\.words: /);
  });

  it('validates each instance, outermost first, and names the whole path', async () => {
    const wash = (socks) => said('wash', { drawer: { pairs: [{ socks: 2 }, { socks }] } });
    expect(await wash(4)).to.equal('Drawer,Pair,Pair');
    expect(await wash(3)).to.match(/:\n- drawer\.pairs\[1\]\.socks: must be even$/);
  });

  it('publishes wire in place of the type on a route, but not on a direct call', async () => {
    expect(server.tools.wash.inputSchema.properties.size.type).to.equal('object');
    pantry.write({
      'src/pantry.ts': `import { McpTool } from '@class2mcp/core';
export class Kites { @McpTool() fit(size: { w: number; h: number }) { return size; } }`,
    });
    const [fit] = (await pantry.list()).tools;
    expect(fit.inputSchema.properties).to.eql({ size: { type: 'string', pattern: String.raw`^\d+x\d+$` } });
  });
});
