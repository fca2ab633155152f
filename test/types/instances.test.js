import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { text } from '../support/clients.js';
import { project, root } from '../support/project.js';

const IMPORTS = `import 'reflect-metadata';
import { McpTool } from '@class2mcp/core';
import { EventEmitter } from 'node:events';
import { Container, Inject, Service } from 'typedi';
@Service() export class Store { name = 'store'; }`;

describe('the instance of a served class', () => {
  it("comes from the container as it is registered there, or else from one 'new'", async () => {
    const { call } = await project({
      'src/a.ts': `${IMPORTS}
@Service('named') export class Named { constructor(private store: Store) {} @McpTool() run(): string { return this.store.name; } }
@Service({ transient: true }) export class Fresh { n = 0; @McpTool() run(): string { return String(++this.n); } }
export class Plain extends EventEmitter { n = 0; @McpTool() run(): string { return String(++this.n); } }
export class Preset { constructor(private word: string) {} @McpTool() run(): string { return this.word; } }
Container.set(Preset, new Preset('set'));`,
    }).serve();
    const answers = [];
    for (const name of ['named', 'fresh', 'fresh', 'plain', 'plain', 'preset'])
      answers.push(text(await call(`${name}_run`)));
    expect(answers).to.deep.equal(['store', '1', '1', '1', '2', 'set']);
  });

  it('comes from services first, then from resolve, which may pass', async () => {
    const { call } = await project({
      'src/a.ts': `import { McpTool } from '@class2mcp/core';
export class Base { constructor(private word = 'default') {} @McpTool() run(): string { return this.word; } }
export class Given extends Base {}
export class Resolved extends Base {}`,
      'class2mcp.config.ts': `import { Base, Given, Resolved } from './src/a.js';
export default { services: [new Given('given')], resolve: async (target: any) => (target === Base ? undefined : new Resolved('resolved')) };`,
    }).serve();
    const answers = await Promise.all(
      ['given', 'resolved', 'base'].map(async (name) => text(await call(`${name}_run`))),
    );
    expect(answers).to.deep.equal(['given', 'resolved', 'default']);
  });

  it('stops the start for each class that cannot be made, and each schema that cannot be used', () =>
    project({
      'src/a.ts': `${IMPORTS}
export class Unregistered {}
abstract class Needy { constructor(store: Store) {} }
export class Heir extends Needy { @McpTool() run(): void {} }
export class Injected { @Inject() store!: Store; @McpTool() run(): void {} }
@Service() export class Lacking { constructor(other: Unregistered) {} @McpTool() run(): void {} }
export class Throwing { constructor() { throw new Error('no database'); } @McpTool() run(): void {} }
export class Schemas {
  @McpTool({ input: { type: 'string' } }) text(input: unknown): void {}
  @McpTool({ output: { $ref: '#/$defs/gone' } }) dangling(): void {}
}`,
    }).fails(
      ['serve', 'src'],
      /a\.ts:8:\d+ {2}Heir\n.*takes arguments.*\[cannot-construct\]/,
      /Injected\n.*@Inject/,
      /Lacking\n.*Unregistered/,
      /Throwing\n.*no database/,
      /Schemas\.text\n.*object.*\[invalid-schema\]/,
      /Schemas\.dangling\n.*gone/,
    ));

  it('stops the start where typedi would inject its own container', () =>
    project(
      {
        'src/a.ts': `${IMPORTS}\n@Service() export class A { constructor(store: Store) {} @McpTool() run(): void {} }`,
      },
      { compilerOptions: { emitDecoratorMetadata: false } },
    ).fails(['serve', 'src'], /missing-decorator-metadata/, /emitDecoratorMetadata/));

  it('comes from typedi 0.8 for a class that was never registered', async () => {
    const app = project({
      'src/a.ts': `${IMPORTS}
const Marked = (): ClassDecorator => () => {};
@Marked() export class A { constructor(private store: Store) {} @McpTool() run(): string { return this.store.name; } }`,
    });
    cpSync(join(root, 'test/node_modules/typedi-0.8'), join(app.dir, 'node_modules/typedi'), { recursive: true });
    expect(text(await (await app.serve()).call('a_run'))).to.equal('store');
  });
});

describe('a DTO whose library has no registry to read', () => {
  it('stops the start', () =>
    project({
      'node_modules/class-validator/package.json': { name: 'class-validator', main: 'index.js', types: 'index.d.ts' },
      'node_modules/class-validator/index.js': 'exports.IsInt = () => () => {};',
      'node_modules/class-validator/index.d.ts': 'export function IsInt(): PropertyDecorator;',
      'src/a.ts': `import { McpTool } from '@class2mcp/core';
import { IsInt } from 'class-validator';
export class Dto { @IsInt() n!: number; }
export class A { @McpTool() run(dto: Dto): void {} }`,
    }).fails(['serve', 'src'], /a\.ts:3:\d+ {2}Dto/, /unreadable-registry/));
});
