// The tokens that a model reads for a result of 2,000 rows: whole, in its first part, and with three fields.
import { createRequire } from 'node:module';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { text } from '../test/support/clients.js';
import { mochaHooks } from '../test/support/lifetime.js';
import { project } from '../test/support/project.js';

const MAX_CHARS = 40_000;
const THREE = ['rows.id', 'rows.status', 'rows.total'];

const ORDERS = `import { McpTool } from '@class2mcp/core';
const pick = <T>(choices: T[], n: number): T => choices[n % choices.length]!;
export class Orders {
  @McpTool() list() {
    const rows = Array.from({ length: 2000 }, (_, n) => ({
      id: 10_001 + n,
      reference: 'ORD-' + ((n + 1) * 2_654_435_761).toString(36).toUpperCase(),
      status: pick(['open', 'paid', 'shipped', 'refunded'], n),
      total: ((n * 7919) % 50_000) / 100,
      currency: 'EUR',
      items: 1 + (n % 6),
      customerId: 500 + ((n * 31) % 400),
      email: 'customer' + ((n * 31) % 400) + '@shop.example',
      city: pick(['Oslo', 'Lyon', 'Porto', 'Graz', 'Ghent'], n),
      carrier: pick(['post', 'courier', 'pickup'], n),
      isGift: n % 9 === 0,
      note: pick(['', 'Leave it with the neighbour.', 'Call before delivery.'], n),
      createdAt: new Date(Date.UTC(2026, 0, 1) + n * 4_321_000),
      updatedAt: new Date(Date.UTC(2026, 0, 2) + n * 4_321_000),
    }));
    return { total: rows.length, rows };
  }
}`;

const serve = (results) => project({ 'src/orders.ts': ORDERS, 'class2mcp.config.json': { results } }).serve();

function print(label, result) {
  if (result.isError) throw new Error(text(result));
  const tokens = countTokens(text(result)).toLocaleString('en');
  console.log(
    `${label.padEnd(44)}${String(result.structuredContent.rows.length).padStart(6)} rows${tokens.padStart(10)} tokens`,
  );
}

try {
  const { version } = createRequire(import.meta.url)('gpt-tokenizer/package.json');
  console.log(`Rows of 14 fields, counted by o200k_base (gpt-tokenizer ${version})`);
  const [whole, cut] = await Promise.all([serve({ fields: true }), serve({ fields: true, maxChars: MAX_CHARS })]);
  print('Whole', await whole.call('orders_list'));
  print(`First part, with maxChars ${MAX_CHARS}`, await cut.call('orders_list'));
  print('Three fields', await whole.call('orders_list', { fields: THREE }));
  print('Three fields, first part', await cut.call('orders_list', { fields: THREE }));
} finally {
  await mochaHooks.afterAll();
}
