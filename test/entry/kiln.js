// A routing-controllers project whose entry each test writes.
import { join } from 'node:path';
import { project, root } from '../support/project.js';

export const config = (more = '') =>
  `export default { scan: ['src'], expose: 'routes', routes: { entry: 'src/main.ts', ${more} } };`;

export const pots = (answer = 3) => `import 'reflect-metadata';
import { Get, JsonController, Post } from 'routing-controllers';
@JsonController('/pots') export class PotsController {
  @Get() count() { return { pots: ${answer} }; }
  @Post('/crack') crack() { setTimeout(() => { throw new Error('late crack'); }); return {}; }
  @Post() async fire() { console.error('firing'); await new Promise((done) => setTimeout(done, 500)); return { open: !process.env.CLOSED }; }
}`;

const IMPORTS = `import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { PotsController } from './pots.js';
import { createExpressServer, createKoaServer } from 'routing-controllers';
const options = { routePrefix: '/api', controllers: [PotsController] };
const gauges = () => createServer((_, response) => response.end('gauges'));
`;

export const kiln = (main, more) =>
  project(
    { 'class2mcp.config.mjs': config(more), 'src/pots.ts': pots(), 'src/main.ts': IMPORTS + main },
    { under: join(root, 'examples/routing-controllers') },
  );

export const countPots = async (app) => JSON.parse(await app.succeed(app.cli('call', 'pots_count')));
