import { expect } from 'chai';
import { config, countPots, kiln, pots } from '../entry/kiln.js';
import { ended, takenPort } from '../entry/support.js';
import { valueOf } from '../routes/applications.js';
import { connectHttp, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command } from '../support/project.js';

describe('an entry, while other processes hold its ports', () => {
  let ports;
  before(async () => (ports = [await takenPort(), await takenPort(), await takenPort()]));

  it('takes the Koa one that has the routes, between two for metrics, in a module that never ends', async () => {
    const app = kiln(`gauges().listen(${ports[0]}, '127.0.0.1');
await sleep(300);
createKoaServer(options).listen({ port: ${ports[1]}, host: '127.0.0.1' });
await sleep(3000);
gauges().listen(${ports[2]}, '127.0.0.1', () => console.error('late gauges'));
await new Promise(() => setInterval(() => {}, 1000));`);
    const server = await app.stdio([command, 'serve']);
    await until(() => server.stderr().includes('late gauges'), server.stderr);
    expect(valueOf(await server.call('pots_count'))).to.deep.equal({ pots: 3 });
  });

  it('asks for routes.port where it cannot tell, and obeys it', async () => {
    const app = kiln(`const hidden = createExpressServer(options);
gauges().listen(${ports[0]}, '127.0.0.1');
createServer((request, response) => hidden(request, response)).listen('${ports[1]}', '127.0.0.1');`);
    await app.fails(['call', 'pots_count'], new RegExp(`${ports[0]}, ${ports[1]}.*entry-ambiguous`));
    app.write({ 'class2mcp.config.mjs': config(`port: ${ports[2]}`) });
    await app.fails(['call', 'pots_count'], /entry-wrong-port/);
    app.write({ 'class2mcp.config.mjs': config(`port: ${ports[1]}, prefix: '/api'`) });
    expect(await countPots(app)).to.deep.equal({ pots: 3 });
  });

  it('reloads under dev, and says there too when the entry ends', async () => {
    const app = kiln(`createExpressServer(options).listen(${ports[0]}, '127.0.0.1');`, 'mount: true');
    const server = await app.listen(command, 'dev', '--port', '0');
    const counted = async () => text(await (await connectHttp(server.url)).call('pots_count'));
    expect(await counted()).to.include('3');
    app.write({ 'src/pots.ts': pots(4) });
    await until(
      () => server.stderr.includes('Reloaded'),
      () => server.stderr,
    );
    expect(await counted()).to.include('4');
    app.write({ 'src/main.ts': 'export {};' });
    await until(
      () => server.stderr.includes('entry-ended'),
      () => server.stderr,
    );
    server.child.kill('SIGTERM');
    await ended(server);
  });
});
