import { join } from 'node:path';
import { expect } from 'chai';
import { text } from '../support/clients.js';
import { command, projectAt, root } from '../support/project.js';

const example = (name) => projectAt(join(root, 'examples', name));

describe('examples/orders', () => {
  it('finds a product, places an order, and cancels it once the person agrees', async () => {
    const handlers = { 'elicitation/create': () => ({ action: 'accept', content: { confirm: true } }) };
    const capabilities = { elicitation: { form: {} } };
    const { call } = await example('orders').stdio([command, 'serve'], { capabilities, handlers });
    const data = async (name, args) => (await call(name, args)).structuredContent;
    const stock = async () => (await data('product_search', { text: 'teapot' }))[0].stock;

    const order = await data('order_place', { customerId: 'c2', lines: [{ sku: 'POT-1', quantity: 2 }] });
    expect(order).to.include({ status: 'open', totalCents: 11_800 });
    const tooMany = await call('order_place', { customerId: 'c2', lines: [{ sku: 'POT-1', quantity: 2 }] });
    expect(text(tooMany)).to.include('Not enough of POT-1');
    expect(await data('order_list', { customerId: 'c2' })).to.deep.equal([order]);
    expect(await stock()).to.equal(1);
    expect(await data('order_cancel', { id: order.id })).to.include({ status: 'cancelled' });
    expect(await stock()).to.equal(3);
  });
});
