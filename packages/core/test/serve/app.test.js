import { expect } from 'chai';
import { createApp, emptyRegistry } from '@class2mcp/core/internal/run';
import { connectClient, connectHttp, ERAS, LEGACY, MODERN, names, text } from '../../../../test/support/clients.js';
import { onCleanup, until } from '../../../../test/support/lifetime.js';

const tool = (name) => ({
  kind: 'tool',
  name,
  talks: false,
  definition: () => ({ name, inputSchema: { type: 'object', properties: {} } }),
  accept: (args) => ({ arguments: args, run: (_, era) => ({ content: [{ type: 'text', text: `${name} ${era}` }] }) }),
});
const registryOf = (...toolNames) => ({
  ...emptyRegistry(),
  tools: new Map(toolNames.map((name) => [name, tool(name)])),
});

function open(registry, hooks, options) {
  const app = createApp(registry, { name: 'unit', version: '1.0.0', ...options }, hooks);
  onCleanup(app.close);
  return app;
}

describe('an application over a registry', () => {
  for (const era of ERAS) {
    const connections = {
      'in memory': (app) => connectClient(app.connect(), { era }),
      'over HTTP': async (app) => connectHttp((await app.listen({ port: 0 })).url, { era }),
    };
    for (const [where, connect] of Object.entries(connections)) {
      it(`serves an empty registry, then its replacement, and tells of the change (${era} ${where})`, async () => {
        const app = open(emptyRegistry(), { changing: true }, { legacySessions: true });
        const { client, tools, call } = await connect(app);
        expect(tools).to.deep.equal({});
        let notices = 0;
        client.setNotificationHandler('notifications/tools/list_changed', () => notices++);
        if (era === MODERN) await client.listen({ toolsListChanged: true });
        await until(() => (app.replace(registryOf('added')), notices > 0), 'a notice');
        expect(names((await client.listTools()).tools)).to.deep.equal(['added']);
        expect(text(await call('added'))).to.equal(era === LEGACY ? 'added legacy' : 'added modern');
      });
    }
  }

  it('makes each definition once, however often the tools are listed or called', async () => {
    const registry = registryOf('used', 'idle');
    const idle = registry.tools.get('idle');
    const { definition } = idle;
    let made = 0;
    idle.definition = () => (made++, definition());
    const { url } = await open(registry).listen({ port: 0 });
    for (let round = 0; round < 3; round++) await (await connectHttp(url)).call('used');
    expect(made).to.equal(1);
  });

  it('answers extra routes behind the token check, unless they are open', async () => {
    const route = (path, open) => ({
      open,
      matches: (asked) => asked === path,
      respond: (_, auth) => Response.json(auth?.clientId ?? 'nobody'),
    });
    const verify = (token) => ({ token, clientId: 'ann', scopes: [], expiresAt: Date.now() / 1000 + 60 });
    const auth = { issuer: 'https://issuer.example', resource: 'https://unit.example/mcp', verify };
    const app = open(emptyRegistry(), { routes: [route('/status'), route('/', true)] }, { auth });
    const { url } = await app.listen({ port: 0 });
    const get = (path, headers) => fetch(new URL(path, url), { headers });
    expect((await get('/status')).status).to.equal(401);
    expect(await (await get('/status', { authorization: 'Bearer good' })).json()).to.equal('ann');
    expect(await (await get('/')).json()).to.equal('nobody');
    expect((await get('/', { origin: 'https://other.example' })).status).to.equal(403);
  });

  it('runs the close hook once, and takes no call afterwards', async () => {
    let closes = 0;
    const app = open(registryOf('one'), { onClose: () => closes++ });
    await Promise.all([app.close(), app.close()]);
    expect(closes).to.equal(1);
    expect(await app.call('one').catch(String)).to.match(/closed/);
  });
});
