// What core does with a third party's `controllers`, right answers and wrong ones.
import { expect } from 'chai';
import { project } from '../support/project.js';

const SOURCE = `const Desk = (path: string): ClassDecorator => (type) => void Object.assign(type, { path });
@Desk('/jars') export class Jars {
  one(id: string, user: object) { return [id, user]; }
  smash() {}
}`;

const ROUTE = `{ method: 'one', verb: 'get', path: owner.path + '/:id', inputs: () => [{ in: 'path', key: 'id', index: 0 }] }`;
const plugin = (routes, claims = `decorators.some(({ name }) => name === 'Desk')`) => `export default {
  controllers: { claims: ({ decorators }) => ${claims}, routes: ({ owner }) => owner && ${routes} },
  parseDescription: ({ route }) => route && { title: route.verb + ' ' + route.path },
};`;

describe("a plugin's controllers", () => {
  let app;
  before(() => {
    const config = { expose: 'routes', plugins: { desk: './desk.js' } };
    app = project({ 'src/jars.ts': SOURCE, 'class2mcp.config.json': config });
  });

  it('become tools, a generated route too, and every parser is told the route', async () => {
    const generated = `{ method: 'stock', verb: 'POST', path: '/jars', inputs: () => [{ in: 'query', key: 'count', schema: { type: 'integer' } }] }`;
    app.write({ 'desk.js': plugin(`[${ROUTE}, ${generated}]`) });
    const { tools } = await app.list();
    expect(tools.map(({ name, title, inputSchema }) => [name, title, inputSchema.properties])).to.have.deep.members([
      ['jars_one', 'GET /jars/:id', { id: { type: 'string' } }],
      ['jars_stock', 'POST /jars', { count: { type: 'integer' } }],
    ]);
  });

  const wrong = {
    'a route with no path': [plugin(`[{ method: 'one', verb: 'get' }]`), /"path" must be a string.*wrong-facts/],
    'an input in no part': [plugin(`[${ROUTE.replace(`in: 'path'`, `in: 'params'`)}]`), /"in" must be.*wrong-facts/],
    'a claim that is a promise': [plugin('[]', 'Promise.resolve(false)'), /"claims" must answer at once/],
  };
  for (const [name, [code, pattern]] of Object.entries(wrong)) {
    it(`stop the start for ${name}, and name the plugin`, () => {
      app.write({ 'desk.js': code });
      return app.fails(['list', 'src'], /The parser "desk"/, pattern);
    });
  }
});

describe('testFramework', () => {
  it('names each check that a careless plugin fails', async () => {
    const app = project({
      'src/sample.ts': `export class Sample { secret() {} one(id: string) { return id; } rival() {} }`,
      'class2mcp.config.json': { plugins: { careless: './careless.js' } },
      'careless.js': `export default { controllers: { claims: () => true, routes: () => [
        { method: 'secret', verb: 'GET', path: '/secret' },
        { method: 'one', verb: 'GET', path: '/items/:id', inputs: () => [{ in: 'path', key: 'id', index: 0 }] },
      ] } };`,
      'main.js': `import { createServer } from 'node:http';
        import { testFramework } from '@class2mcp/core/testing';
        const app = createServer(({ url }, response) =>
          response.setHeader('content-type', 'application/json').end(JSON.stringify({ id: decodeURIComponent(url.slice(7)) })));
        await testFramework({ scan: ['src'], routes: { app }, skip: ['file'] }).catch(({ message }) => console.log(message));`,
    });
    const said = await app.succeed(app.node('main.js'));
    expect(said).to.match(/^The framework fails 5 of 6 checks/);
    expect(said.match(/^\w+(?=: )/gm)).to.deep.equal(['guard', 'rival', 'query', 'body', 'header']);
  });
});
