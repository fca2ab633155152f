import { createRequire } from 'node:module';
import { expect } from 'chai';
import { Container as Inversify8, inject, injectable } from 'inversify-8';
import inversify from '../../packages/core/dist/integrations/inversify/index.js';
import tsyringe from '../../packages/core/dist/integrations/tsyringe/index.js';
import typedi from '../../packages/core/dist/integrations/typedi/index.js';
import { text } from '../support/clients.js';
import { command, project } from '../support/project.js';
import { renamed } from './rename.js';

const require = createRequire(import.meta.url);

const HEAD = `import 'reflect-metadata';\nimport { McpTool } from '@class2mcp/core';\n`;
const SOURCES = {
  'src/tsyringe.ts': `${HEAD}import { container, inject, injectable, Lifecycle, singleton } from 'tsyringe';
    @singleton() export class Tally { count = 0; @McpTool() read() { return this.count; } }
    @injectable() export class Till {
      constructor(private tally: Tally, @inject('step') private step: number) {}
      @McpTool() ring() { this.tally.count += this.step; }
    }
    export class Mail { sent = 0; @McpTool() send() { return 'mail ' + ++this.sent; } }
    export class Text { @McpTool() send() { return 'text'; } }
    container.register('step', { useValue: 5 });
    container.register('sender', { useClass: Mail }, { lifecycle: Lifecycle.Singleton }).register('sender', { useClass: Text });
    container.resolveAll<Mail>('sender')[0].send();`,
  'src/typedi.ts': `${HEAD}import { Service, Token } from 'typedi';
    const OVEN = new Token<object>('oven');
    @Service({ id: OVEN, multiple: true }) export class Gas { @McpTool() fuel() { return 'gas'; } }
    @Service({ id: OVEN, multiple: true }) export class Wood { @McpTool() fuel() { return 'wood'; } }
    @Service('grill') export class Coal { @McpTool() fuel() { return 'coal'; } }
    @Service('grill') export class Peat { @McpTool() fuel() { return 'peat'; } }`,
  'src/inversify.ts': `${HEAD}import { Container, inject, injectable } from 'inversify';
    @injectable() export class Cat { constructor(@inject('name') private name: string) {} @McpTool() speak() { return this.name + ' mews'; } }
    @injectable() export class Dog { @inject('name') name!: string; @McpTool() speak() { return this.name + ' barks'; } }
    export const pets = new Container();
    pets.bind('name').toConstantValue('Rex');
    for (const pet of [Cat, Dog]) pets.bind('pet').to(pet);`,
};
const configWith = (options) =>
  `import { pets } from './src/inversify.js';\nexport default { services: [pets], ${options} };`;

describe('services from containers', () => {
  let app;
  before(() => {
    const files = { ...SOURCES, 'class2mcp.config.ts': configWith(`scan: ['src']`) };
    app = project(files, { under: import.meta.dirname, manifest: { type: 'commonjs' } });
  });

  async function expectInstances(args) {
    const { call } = await app.stdio([command, 'serve', ...args]);
    const answers = [];
    const tools = 'till_ring tally_read mail_send text_send gas_fuel wood_fuel coal_fuel peat_fuel cat_speak dog_speak';
    for (const tool of tools.split(' ')) answers.push(text(await call(tool)));
    expect(answers.slice(1)).to.deep.equal([
      '5',
      'mail 2',
      'text',
      'gas',
      'wood',
      'coal',
      'peat',
      'Rex mews',
      'Rex barks',
    ]);
  }

  it("calls the application's own instance of each class, also where classes share a token", () => expectInstances([]));

  it('does the same from a built catalog', async () => {
    await app.succeed(app.cli('build', '--out', 'src/catalog.ts'));
    app.write({ 'built.ts': `import catalog from './src/catalog.js';\n${configWith('catalog')}` });
    await expectInstances(['--config', 'built.ts']);
  });
});

describe('a container', () => {
  class Lone {}

  it('of inversify 8 is taken from "services", and a class that needs one is refused without it', async () => {
    class Lamp {}
    inject('watts')(Lamp.prototype, 'watts');
    injectable()(Lamp);
    const runtime = inversify({});
    expect(() => runtime.container(Lamp)).to.throw(/no container is known/);
    const container = new Inversify8();
    container.bind('watts').toConstantValue(40);
    container.bind(Lamp).toSelf();
    expect(runtime.adopt(container)).to.equal(true);
    expect(await runtime.container(Lamp)()).to.include({ watts: 40 });
  });

  it('of inversify 6 makes no class by guess once its bindings have another name', async () => {
    const library = require('inversify');
    class Bulb {}
    library.inject('watts')(Bulb.prototype, 'watts');
    const [runtime, container] = [inversify({}), new library.Container()];
    container.bind('bulb').to(library.injectable()(Bulb));
    runtime.adopt(container);
    expect(runtime.container(Bulb)).to.be.a('function');
    const lookup = Object.getPrototypeOf(container._bindingDictionary);
    expect(await renamed(lookup, 'traverse', () => runtime.container(Bulb))).to.equal('cannot-construct');
  });

  for (const name of ['typedi', 'typedi-0.8']) {
    it(`of ${name} is refused once a private member has another name`, async () => {
      const library = require(name);
      const ask = () => typedi({ typedi: library }).container(Lone);
      expect(ask()).to.equal(undefined);
      expect(await renamed(library.Container.of(), 'services', ask)).to.equal('unsupported-version');
      expect(await renamed(library.Container, 'handlers', ask)).to.equal('unsupported-version');
    });
  }

  it('of tsyringe is refused once a private member has another name', async () => {
    const libraries = {
      tsyringe: require('tsyringe'),
      tsyringeContainer: require('tsyringe/dist/cjs/dependency-container.js'),
    };
    const ask = () => tsyringe(libraries).container(Lone);
    expect(ask()).to.equal(undefined);
    expect(await renamed(libraries.tsyringeContainer, 'typeInfo', ask)).to.equal('unsupported-version');
    expect(await renamed(libraries.tsyringe.container._registry, 'entries', ask)).to.equal('unsupported-version');
  });
});
