import { join } from 'node:path';
import { expect } from 'chai';
import { freePort } from '../../examples/cluster/launch/program.js';
import { project, root } from '../support/project.js';
import { PASSWORD } from './support/notes.js';
import { signedIn, visitor } from './support/visitor.js';

const NOTES = `import { Body, type CanActivate, Controller, type ExecutionContext, Get, Injectable, Post, Req, UnauthorizedException, UseGuards } from '@nestjs/common';
import { McpTool } from '@class2mcp/core';
class SignedIn implements CanActivate {
  canActivate(context: ExecutionContext) {
    const request = context.switchToHttp().getRequest();
    request.user = /^Bearer pass-of-(.+)/.exec(request.headers.authorization)?.[1];
    if (!request.user) throw new UnauthorizedException();
    return true;
  }
}
@Controller()
export class NotesController {
  @Post('login') login(@Body() { email, password }: any) {
    if (password !== ${JSON.stringify(PASSWORD)}) throw new UnauthorizedException();
    return { pass: 'pass-of-' + email };
  }
  @McpTool({ name: 'mine' }) @Get('mine') @UseGuards(SignedIn) mine(@Req() request: any) { return { user: request.user }; }
}
@Injectable() @UseGuards(SignedIn)
export class Shelf {
  @McpTool({ name: 'count' }) count(): string { return 'three'; }
}`;

const mainFor = (port) => `import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { NotesController, Shelf } from './notes.js';
@Module({ controllers: [NotesController], providers: [Shelf] })
class AppModule {}
const app = await NestFactory.create(AppModule, { logger: false });
app.setGlobalPrefix('api');
await app.listen(${port}, '127.0.0.1');`;

const serverFor = (url, mount) => `import { createMcpApp } from '@class2mcp/core';
import { login } from '@class2mcp/login';
const mcp = await createMcpApp({
  scan: ['src'],
  routes: { entry: 'src/main.ts', mount: ${mount} },
  auth: login({
    url: '${url}',
    check: '/api/mine',
    async signIn(fields, app) {
      const { body } = await app.post('/api/login', fields);
      return { subject: fields.email, headers: { authorization: 'Bearer ' + body.pass } };
    },
  }),
});
${mount ? '' : `await mcp.listen({ port: ${new URL(url).port} });`}
console.error('${url}');`;

describe('signing in to a Nest application that runs from routes.entry', () => {
  for (const mount of [false, true]) {
    it(`passes the guards of a route and of a provider, on ${mount ? "the application's port" : 'its own port'}`, async () => {
      const port = await freePort();
      const url = `http://127.0.0.1:${port}/mcp`;
      const app = project(
        {
          'serve.mjs': serverFor(url, mount),
          'src/notes.ts': NOTES,
          'src/main.ts': mainFor(port),
        },
        { under: join(root, 'examples/nest') },
      );
      await app.listen('serve.mjs');
      const page = await (await visitor(url)).page();
      expect((await page.submit({ email: 'ann@example.com', password: 'no' })).status).to.equal(400);
      const user = await signedIn(url);
      expect([(await user.call('mine')).user, (await user.call('count')).text]).to.deep.equal([
        'ann@example.com',
        'three',
      ]);
      const direct = await fetch(new URL('/api/mine', url), {
        headers: { authorization: `Bearer ${user.tokens.access_token}` },
      });
      expect(direct.status).to.equal(mount ? 401 : 404);
    });
  }
});
