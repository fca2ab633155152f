import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { project, root } from '../support/project.js';

const { plugins } = JSON.parse(readFileSync(join(root, 'packages/cli/package.json'), 'utf8')).class2mcp;

/** For each built-in parser, a class whose method `run` only that parser has something to say of. */
const SPOKEN = {
  mcptool: `@McpTool({ title: 'T' }) run(@McpArg('A.') a: string): void {}`,
  tool: `@Tool({ description: 'D.' }) run(@ToolParam({ required: false }) a: string): void {}`,
  'class-validator': 'run(a: Checked): void {}',
  'class-transformer': 'run(a: Renamed): void {}',
  jsdoc: '/**\n * D.\n * @param a A.\n */\n run(a: string): void {}',
  openapi: `run(): void {}`,
  route: `@Get(':a') run(@Param('a') id: string): void {}`,
};

describe('every built-in parser', () => {
  let reports;
  before(async () => {
    const className = (id) => `Of_${id.replace('-', '_')}`;
    const app = project({
      'src/classes.ts': `import { McpArg, McpTool, Tool, ToolParam } from '@class2mcp/core';
import { Controller, Get, Param } from '@nestjs/common';
import { Expose } from 'class-transformer';
import { Min } from 'class-validator';
export class Checked { @Min(1) n!: number; }
export class Renamed { @Expose({ name: 'm' }) n!: number; }
export class Plain { n = 1; inner?: Plain; }
export class Bare { run(a: string, b: Plain, ...c: { d: Date }[]): Plain { return b; } }
${Object.entries(SPOKEN)
  .map(([id, body]) => `${id === 'route' ? '@Controller() ' : ''}export class ${className(id)} { ${body} }`)
  .join('\n')}
// What @ApiOperation records.
Reflect.defineMetadata('swagger/apiOperation', { summary: 'S.' }, Of_openapi.prototype.run);`,
      'report.js': `import { testParser } from '@class2mcp/core/testing';
import * as classes from './dist/classes.js';
const reports = {};
for (const [id, specifier] of Object.entries(${JSON.stringify(plugins)})) {
  const { default: parser } = await import(specifier);
  const own = classes['Of_' + id.replace('-', '_')];
  const [bare, first, second] = [await testParser(parser, classes.Bare), await testParser(parser, own), await testParser(parser, own)];
  reports[id] = { bare, first, second };
}
reports.ofRoute = await testParser({ parseDescription: ({ route }) => ({ title: route?.verb }) }, classes.Of_route);
console.log(JSON.stringify(reports));`,
    });
    await app.tsc();
    reports = JSON.parse(await app.succeed(app.node('report.js')));
  });

  it("is tested as a third party's is, which is given a method's route", () => {
    expect(reports.ofRoute).to.deep.equal({ run: { title: 'GET', parameters: {} } });
  });

  for (const id of Object.keys(plugins)) {
    it(`${id} says nothing of code that does not use its standard`, () => {
      expect(reports[id].bare).to.deep.equal({ run: { parameters: {} } });
    });
    it(`${id} does not ask for the schema of such a property, which for an entity is that of its graph`, async () => {
      const { default: parser } = await import(plugins[id]);
      const property = { kind: 'property', direction: 'input', name: 'next', owner: class {}, decorators: [] };
      Object.defineProperty(property, 'schema', { get: () => expect.fail('It read the schema.') });
      expect(parser.parseParameter?.(property)).to.equal(undefined);
    });
    it(`${id} gives well-formed answers for code that does, and the same ones each time`, () => {
      expect(reports[id].first).to.have.property('run').that.is.not.deep.equal({ parameters: {} });
      expect(reports[id].second).to.deep.equal(reports[id].first);
    });
  }
});
