// The CPU of one call to a Nest route through `routes.app` and through `routes.url`, beside the same request over REST.
// Where there are two processes, both are counted.
// Usage: npm run bench -- routes [calls] [rounds]
import { execFileSync, fork } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { get } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const self = fileURLToPath(import.meta.url);
const example = join(self, '../../examples/nest');
const IN_FLIGHT = 8;

const cpuMicros = () => process.cpuUsage().user + process.cpuUsage().system;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const require = createRequire(join(example, 'package.json'));

/** As the example's main.ts sets it up. */
async function createApp() {
  const { ClassSerializerInterceptor, ValidationPipe, VersioningType } = require('@nestjs/common');
  const { NestFactory, Reflector } = require('@nestjs/core');
  const app = await NestFactory.create(require('./dist/app.module.js').AppModule, { logger: ['error'] });
  return app
    .setGlobalPrefix('api')
    .enableVersioning({ type: VersioningType.URI, defaultVersion: '1' })
    .useGlobalPipes(new ValidationPipe({ whitelist: true }))
    .useGlobalInterceptors(new ClassSerializerInterceptor(app.get(Reflector)));
}

async function actAsApplication() {
  const app = await createApp();
  await app.listen(0, '127.0.0.1');
  process.on('message', () => process.send({ cpu: cpuMicros() }));
  process.send({ url: await app.getUrl() });
}

async function throughTool(url) {
  const { createMcpApp } = await import('@class2mcp/core');
  const routes = url ? { url, prefix: '/api/v1' } : { app: await createApp() };
  const mcp = await createMcpApp({ auth: undefined, routes });
  return async () => (await mcp.call('articles_find_one', { id: 1 })).structuredContent;
}

const overRest = (url) => async () => json((await once(get(`${url}/api/v1/articles/1`), 'response'))[0]);

async function actAsCaller(prepare, url) {
  let sockets = 0;
  subscribe('net.client.socket', () => sockets++);
  const findArticle = await prepare(url);
  process.on('message', async ({ calls }) => {
    const start = cpuMicros();
    const lane = async () => {
      for (let done = 0; done < calls / IN_FLIGHT; done++) {
        const article = await findArticle();
        if (article?.id !== 1) throw new Error(`The answer was ${JSON.stringify(article)}.`);
      }
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
    process.send({ cpu: cpuMicros() - start, sockets });
  });
  process.send({});
}

function start(...args) {
  const child = fork(self, args, { cwd: example });
  child.on('exit', (code) => code && process.exit(code));
  process.on('exit', () => child.kill());
  const answer = async () => (await once(child, 'message'))[0];
  return answer().then((ready) => ({ ...ready, ask: (message) => (child.send(message), answer()) }));
}

async function compare(calls, rounds) {
  execFileSync(process.execPath, [join(self, '../../scripts/install.js'), 'examples/nest'], { stdio: 'inherit' });
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { cwd: example, stdio: 'inherit' });
  const application = await start('--application');
  const servers = {
    'routes.app': await start('--server'),
    'routes.url': await start('--server', application.url),
    REST: await start('--rest', application.url),
  };
  const rows = Object.keys(servers).map((way) => ({ way, costs: [], sockets: 0 }));
  // The first round warms up.
  for (let round = 0; round <= rounds; round++) {
    for (const row of rows) {
      const before = await application.ask({});
      const { cpu, sockets } = await servers[row.way].ask({ calls });
      const remote = row.way === 'routes.app' ? 0 : (await application.ask({})).cpu - before.cpu;
      if (round > 0) row.costs.push((cpu + remote) / calls);
      row.sockets = sockets;
    }
  }
  for (const { way, costs, sockets } of rows) {
    const [middle, least, most] = [median(costs), Math.min(...costs), Math.max(...costs)].map(Math.round);
    console.log(`${way}  ${middle} µs of CPU a call (${least} to ${most}), ${sockets} sockets opened`);
  }
  const [memory, remote] = rows;
  process.exit(memory.sockets === 0 && median(memory.costs) <= median(remote.costs) ? 0 : 1);
}

const [first, second] = process.argv.slice(2);
if (first === '--application') await actAsApplication();
else if (first === '--server') await actAsCaller(throughTool, second);
else if (first === '--rest') await actAsCaller(overRest, second);
else await compare(Number(first ?? 4000), Number(second ?? 5));
