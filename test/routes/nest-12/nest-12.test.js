import { expect } from 'chai';
import { project } from '../../support/project.js';
import { expectSameAsRest, json, multipart, query, serve } from '../inputs/served.js';

const FILES = {
  'src/kites.ts': `import { Body, Controller, Get, Module, Post, Query, UploadedFile, UploadedFiles, UseInterceptors } from '@nestjs/common';
    import { FileFieldsInterceptor, FileInterceptor, FilesInterceptor } from '@nestjs/platform-fastify/multipart';
    import { z } from 'zod';
    const kite = z.object({
      name: z.string().min(2),
      tails: z.number().int().default(1),
      colours: z.string().transform((all) => all.split(',')).optional(),
    });
    const fileOf = (file: any) => file && { name: file.originalname, mimeType: file.mimetype, base64: file.buffer.toString('base64') };
    @Controller('kites') export class KitesController {
      @Post() add(@Body({ schema: kite }) added: z.output<typeof kite>) { return added; }
      @Get() page(@Query('page', { schema: z.coerce.number().int().min(1).default(1) }) page: number) { return { page }; }
      @Post('photo') @UseInterceptors(FileInterceptor('photo'))
      photo(@Body('note') note: string, @UploadedFile() file?: object) { return { note, photo: fileOf(file) }; }
      @Post('plans') @UseInterceptors(FilesInterceptor('plans', 2))
      plans(@UploadedFiles() files: object[]) { return { plans: files.map(fileOf) }; }
      @Post('sides') @UseInterceptors(FileFieldsInterceptor([{ name: 'front', maxCount: 1 }]))
      sides(@UploadedFiles() files?: { front?: object[] }) { return { front: fileOf(files?.front?.[0]) }; }
    }
    @Module({ controllers: [KitesController] }) export class AppModule {}`,
  'class2mcp.config.ts': `import { StandardSchemaValidationPipe } from '@nestjs/common';
    import { NestFactory } from '@nestjs/core';
    import { FastifyAdapter } from '@nestjs/platform-fastify';
    import { AppModule } from './src/kites.js';
    async function app() {
      const made = await NestFactory.create(AppModule, new FastifyAdapter(), { logger: false });
      await made.useGlobalPipes(new StandardSchemaValidationPipe()).listen(0, '127.0.0.1');
      console.error('REST at ' + (await made.getUrl()) + '.');
      return made;
    }
    export default { expose: 'routes', routes: { app } };`,
};

const ROWS = {
  kites_add: { request: (kite) => ['/kites', json(kite)], validated: true },
  kites_page: { request: (values) => [`/kites${query(values)}`], validated: true },
  kites_photo: { request: (values) => ['/kites/photo', multipart(values)], echoes: true },
  kites_plans: { request: (values) => ['/kites/plans', multipart(values)], echoes: true },
  kites_sides: { request: (values) => ['/kites/sides', multipart(values)], echoes: true },
};

describe('the inputs of Nest 12 routes, on Fastify', () => {
  let served;
  before(async () => (served = await serve(project(FILES, { under: import.meta.dirname }))));

  for (const [tool, row] of Object.entries(ROWS))
    it(`gives ${tool} what REST does`, () => expectSameAsRest(served, tool, row));

  it("publishes the input side of a decorator's schema", () => {
    expect(served.schema('kites_add').required).to.deep.equal(['name']);
    expect(served.schema('kites_add').properties.colours).to.deep.equal({ type: 'string' });
    expect(served.schema('kites_page').properties.page).to.include({ type: 'integer', minimum: 1, default: 1 });
  });
});
