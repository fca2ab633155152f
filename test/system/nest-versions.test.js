import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { ended, withVariables } from '../entry/support.js';
import { outside, QUIET } from '../packaging/outside.js';
import { bearer, valueOf } from '../routes/applications.js';
import { connectHttp, text } from '../support/clients.js';
import { until } from '../support/lifetime.js';
import { command, root } from '../support/project.js';

const FILES = {
  'package.json': { name: 'bank', type: 'commonjs' },
  'tsconfig.json': {
    compilerOptions: {
      module: 'commonjs',
      target: 'es2021',
      experimentalDecorators: true,
      emitDecoratorMetadata: true,
    },
  },
  'class2mcp.config.json': { scan: ['src'], expose: 'routes', routes: { entry: 'src/main.ts' } },
  'src/bank.ts': `import { McpTool } from '@class2mcp/core';
import { Controller, Get, Inject, Injectable, Param, Post, Scope, SetMetadata, UseGuards } from '@nestjs/common';
import { Reflector, REQUEST } from '@nestjs/core';
const rankOf = (request: any) => request.headers.authorization?.slice('Bearer '.length);
@Injectable() export class DoorGuard { canActivate(context: any) { return Boolean(rankOf(context.switchToHttp().getRequest())); } }
@Injectable() export class RankGuard {
  constructor(private readonly reflector: Reflector) {}
  canActivate(context: any) { return rankOf(context.switchToHttp().getRequest()) === this.reflector.get('rank', context.getHandler()); }
}
@Injectable() export class Till {
  state = 'empty';
  onModuleInit() { this.state = 'open'; }
  onModuleDestroy() { console.error('till ' + (this.state = 'closed')); }
  @McpTool() read(): string { return this.state; }
}
export class Vault { @McpTool() @UseGuards(RankGuard) @SetMetadata('rank', 'warden') open(): string { return 'opened'; } }
@Injectable({ scope: Scope.REQUEST }) export class Badge {
  constructor(@Inject(REQUEST) private readonly request: any) {}
  @McpTool() read(): string { return rankOf(this.request); }
}
@Controller('desk') export class DeskController {
  constructor(private readonly till: Till) {}
  @Get(':id') look(@Param('id') id: string) { return { id }; }
  @Post() async ring() { console.error('ringing'); await new Promise((done) => setTimeout(done, 700)); return { state: this.till.state }; }
}`,
  'src/main.ts': `import { Module } from '@nestjs/common';
import { APP_GUARD, NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { Badge, DeskController, DoorGuard, Till, Vault } from './bank';
@Module({
  controllers: [DeskController],
  providers: [Till, Badge, { provide: Vault, useFactory: () => new Vault() }, { provide: APP_GUARD, useClass: DoorGuard }],
}) class AppModule {}
async function bootstrap() {
  const app = await NestFactory.create(AppModule, process.env.PLATFORM === 'Fastify' ? new FastifyAdapter() : new ExpressAdapter());
  await app.setGlobalPrefix('api').enableShutdownHooks().listen(0, 'localhost');
  console.error('ready on ' + (await app.getUrl()));
}
void bootstrap();`,
};

for (const major of [7, 8, 9, 10, 11, 12]) {
  describe(`the entry of a Nest ${major} application`, () => {
    let app;
    before(async () => {
      app = outside(FILES);
      const nest = ['core', 'common', 'platform-express', 'platform-fastify'].map((name) => `@nestjs/${name}@${major}`);
      const peers = [`rxjs@${major < 8 ? 6 : 7}`, `reflect-metadata@0.${major < 10 ? 1 : 2}`];
      await app.succeed(app.exec('npm', ['install', ...QUIET, '--ignore-scripts', ...nest, ...peers]));
      symlinkSync(join(root, 'node_modules/@class2mcp'), join(app.dir, 'node_modules/@class2mcp'));
    });

    for (const PLATFORM of ['Express', 'Fastify']) {
      for (const flag of ['--port=0', '--mount']) {
        it(`serves routes and providers behind their guards, and ends in order: ${PLATFORM}, ${flag}`, async () => {
          const server = await app.listen(...withVariables({ PLATFORM }), command, 'serve', flag);
          const [nobody, guest, warden] = await Promise.all(
            ['', 'guest', 'warden'].map((rank) => connectHttp(server.url, { headers: bearer(rank) })),
          );
          expect(valueOf(await guest.call('desk_look', { id: 'a b' }))).to.deep.equal({ id: 'a b' });
          expect(valueOf(await guest.call('till_read'))).to.equal('open');
          expect(valueOf(await guest.call('badge_read'))).to.equal('guest');
          expect(valueOf(await warden.call('badge_read'))).to.equal('warden');
          expect(valueOf(await warden.call('vault_open'))).to.equal('opened');
          expect(text(await guest.call('vault_open'))).to.match(/^HTTP 403/);
          expect(text(await nobody.call('till_read'))).to.match(/^HTTP 403/);

          const answer = guest.call('desk_ring');
          await until(() => server.stderr.includes('ringing'), 'the call to start');
          server.child.kill('SIGTERM');
          expect(valueOf(await answer)).to.deep.equal({ state: 'open' });
          await ended(server);
          expect(server.stderr.match(/ready on|till closed/g)).to.deep.equal(['ready on', 'till closed']);
        });
      }
    }
  });
}
