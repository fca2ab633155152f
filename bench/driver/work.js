// Each kind of work has `run`, one operation whose answer is checked, and `refused`, calls that must not succeed.
import assert from 'node:assert/strict';
import { toolName } from '../project/orders.js';

const CALLED_TOOLS = 10;
const SPEEDS = ['economy', 'standard', 'express'];
/** As JSON, this many receipts are just over 1 MB. */
const RECEIPTS = 19_400;

const order = (n) => ({
  customer: `C${n}`,
  quantity: 1 + (n % 50),
  speed: SPEEDS[n % 3],
  items: ['A-100', 'B-220', 'C-305'].slice(n % 2),
  address: { city: 'Leeds', postcode: `LS${n % 90} 4AB` },
});

const wrongOrders = (name, changes) => changes.map((change) => ({ name, arguments: { ...order(1), ...change } }));

const WRONG_TYPES = [
  { customer: undefined },
  { quantity: 'many' },
  { speed: 'instant' },
  { items: [{}] },
  { address: { city: 'Leeds' } },
];
const BROKEN_RULES = [{ quantity: 0 }, { items: [] }, { address: { city: 'Leeds', postcode: 'L' } }];

async function call(client, name, args, _meta) {
  const { result, error, notices = [] } = await client.request('tools/call', { name, arguments: args, _meta });
  if (!result || result.isError) assert.fail(`${name} failed: ${JSON.stringify(error ?? result)}`);
  assert.equal(notices.length, _meta ? 1 : 0);
  return result;
}

function receiptOf(prefix, { customer, quantity, speed, items, address }) {
  const id = `${prefix}-${customer}-${address.postcode}`;
  return JSON.stringify({ id, total: quantity * items.length, express: speed === 'express' });
}

async function placeOrder(client, name, prefix, n, _meta) {
  const args = order(n);
  const { content, structuredContent } = await call(client, name, args, _meta);
  const receipt = receiptOf(prefix, args);
  assert.equal(JSON.stringify(structuredContent), receipt);
  assert.equal(JSON.stringify(JSON.parse(content[0].text)), receipt);
}

/** Calls go in turn to ten tools, spread evenly over the list. */
export const orders = {
  run(client, n, tools) {
    const tool = ((n % CALLED_TOOLS) + 1) * (tools / CALLED_TOOLS) - 1;
    return placeOrder(client, toolName(tool), tool, n);
  },
  refused: wrongOrders(toolName(0), WRONG_TYPES),
};

export const checkedOrders = {
  run: (client, n) => placeOrder(client, 'place_checked_order', 'checked', n),
  refused: wrongOrders('place_checked_order', [...WRONG_TYPES, ...BROKEN_RULES]),
};

const ordersOf = (kind, _meta) => ({
  run: (client, n) => placeOrder(client, `place_${kind}_order`, kind, n, _meta),
  refused: wrongOrders(`place_${kind}_order`, WRONG_TYPES),
});

export const [plainOrders, silentOrders, routedOrders] = ['plain', 'silent', 'routed'].map((kind) => ordersOf(kind));
export const reportedOrders = ordersOf('reported', { progressToken: 1 });

/** The request that `routedOrders` stands for, sent to the application itself. */
export const restOrders = {
  async run(client, n) {
    assert.equal(JSON.stringify(await client.post('/orders', order(n))), receiptOf('routed', order(n)));
  },
  refused: [],
};

const receipts = Array.from({ length: RECEIPTS }, (_, n) => ({ id: `receipt-${n}`, total: n, express: n % 3 === 0 }));
const EXPORT = JSON.stringify({ receipts });

export const largeResults = {
  async run(client) {
    const { content, structuredContent } = await call(client, 'export_receipts', { count: RECEIPTS });
    assert.ok(JSON.stringify(structuredContent) === EXPORT, 'The structured result is wrong.');
    assert.ok(
      content[0].text === EXPORT || JSON.stringify(JSON.parse(content[0].text)) === EXPORT,
      'The text is wrong.',
    );
  },
  refused: [{ name: 'export_receipts', arguments: { count: 'all' } }],
};

export function checkList(listed, tools) {
  assert.equal(new Set(listed.map(({ name }) => name)).size, tools);
  for (const { name, description, inputSchema, outputSchema } of listed) {
    assert.equal(description, `Places an order with warehouse ${name.split('_').at(-1)}.`);
    assert.equal(Object.keys(inputSchema.properties).join(), 'customer,quantity,speed,items,address');
    assert.equal(Object.keys(outputSchema.properties).join(), 'id,total,express');
  }
}

export const lists = {
  async run(client, _, tools) {
    checkList((await client.request('tools/list', {})).result.tools, tools);
  },
  refused: orders.refused,
};

export async function checkRefusals(client, { refused }) {
  for (const params of refused) {
    const { result, error } = await client.request('tools/call', params);
    assert.ok(error ?? result.isError, `Bad input was accepted: ${JSON.stringify(params)}`);
  }
}
