import { join } from 'node:path';
import { expect } from 'chai';
import { command, project, root } from '../../support/project.js';
import { openPage } from './browser.js';
import { steps } from './steps.js';

const APPLICATION = {
  'src/notes.ts': `import { BadRequestException, Body, Controller, Get, Headers, Post, UnauthorizedException } from '@nestjs/common';
@Controller()
export class NotesController {
  @Post('login') login(@Body() body: { email: string; password: string }): { data: { refreshToken: string; accessToken: string } } {
    if (body.password !== 'right') throw new UnauthorizedException();
    return { data: { refreshToken: 'other', accessToken: 'key-' + body.email } };
  }
  @Get('mine') mine(@Headers('authorization') authorization?: string): string {
    if (!authorization?.startsWith('Bearer key-')) throw new UnauthorizedException();
    return 'notes of ' + authorization.slice(11);
  }
  @Post('tags') tag(@Body() body: { tags: { name: string }[] }): void {
    throw new BadRequestException(['tags.0.name must be longer']);
  }
}`,
  'src/main.ts': `import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { NotesController } from './notes.js';
@Module({ controllers: [NotesController] }) class Notes {}
await (await NestFactory.create(Notes, { logger: false })).listen(0, '127.0.0.1');`,
};
const config = (more = '') => ({
  'class2mcp.config.mjs': `import { login } from '@class2mcp/login';
const auth = login({ url: 'https://notes.example/mcp', async signIn(fields, app) {
  const { body } = await app.post('/login', fields);
  return { subject: fields.email, headers: { authorization: 'Bearer ' + body.data.accessToken } };
} });
export default { expose: 'routes', routes: { entry: 'src/main.ts' }, ${more} };`,
});

describe('the dev page, on a guarded route', () => {
  let app, page;
  const { field, button, shows, choose, call, run, save } = steps(() => page);
  const summary = (text) => page.locator('.headers summary').getByText(text).waitFor();
  before(async () => {
    app = project({ ...APPLICATION, ...config() }, { under: join(root, 'test/protocol/hosts') });
    ({ page } = await openPage((await app.listen(command, 'dev', 'src', '--port', '0')).url));
  });

  it("marks the field that the application's own validation names", async () => {
    await choose('notes_tag');
    await button('Add tags').click();
    await page.keyboard.type('a\n');
    await shows('HTTP 400');
    expect(await field('tags[0].name').getAttribute('aria-invalid')).to.equal('true');
  });

  it('uses the token that a tool has returned', async () => {
    await choose('notes_login');
    await field('email').fill('ann');
    await field('password').fill('right');
    await call();
    await button('Use as bearer token').click();
    await run('notes_mine');
    await shows('notes of ann');
  });

  it('gets a token from a login route that is no tool', async () => {
    await save(app, config("exclude: ['NotesController.login']"));
    await page.reload();
    await call();
    await button('Get a token…').click();
    await page.keyboard.type('/login');
    const body = page.getByLabel('JSON to post to it');
    await body.fill('{ "email": "bob", "password": "wrong" }');
    await button('Get a token').click();
    await page.getByText('The route answered HTTP 401').waitFor();
    await body.fill('{ "email": "bob", "password": "right" }');
    await button('Get a token').click();
    await summary('bearer token set');
    await call();
    await shows('notes of bob');
  });

  it('signs in where the config has login, and stays signed in through a save', async () => {
    await save(app, config('auth'));
    await call();
    await button('Sign in…').click();
    await page.keyboard.type('cy');
    await page.keyboard.press('Tab');
    await page.keyboard.type('wrong\n');
    await page.getByText('not accepted').waitFor();
    if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/sign-in.png` });
    await page.locator('[type=password]').fill('right');
    await page.keyboard.press('Enter');
    await summary('signed in');
    await call();
    await shows('notes of cy');
    await save(app, { 'src/notes.ts': APPLICATION['src/notes.ts'].replace('notes of', 'new notes of') });
    await call();
    await shows('new notes of cy');
  });
});
