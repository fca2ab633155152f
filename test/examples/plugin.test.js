import { join } from 'node:path';
import { expect } from 'chai';
import { text } from '../support/clients.js';
import { command, projectAt, root } from '../support/project.js';

const examples = projectAt(join(root, 'examples'));

describe('examples/my-company-plugin', () => {
  it('passes its own tests', async () => {
    const plugin = examples.at('my-company-plugin');
    expect(await plugin.succeed(plugin.exec('npm', ['test']))).to.include('2 passing');
  });

  it('describes the tools of examples/warehouse, which puts it first', async () => {
    const warehouse = examples.at('warehouse');
    await warehouse.succeed(warehouse.exec('npm', ['run', 'prestart']));
    const { tools, call } = await warehouse.stdio([command, 'serve']);
    expect(Object.keys(tools)).to.deep.equal(['shelf_count', 'shelf_receive']);
    expect(tools.shelf_count.description).to.equal('Says how many of a product are on the shelves.');
    expect((await call('shelf_receive', { lines: [{ sku: 'MC-1', quantity: 1 }] })).isError).to.equal(true);
    await call('shelf_receive', { lines: [{ sku: 'WH-1', quantity: 1 }] });
    expect(text(await call('shelf_count', { sku: 'WH-1' }))).to.equal('13');
  });
});
