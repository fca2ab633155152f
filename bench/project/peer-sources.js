// The tools as the peers' users write them: zod schemas, built once, in as many files as our services are in.
import { toolName } from './orders.js';

const tool = (n) => `
  {
    name: '${toolName(n)}',
    description: 'Places an order with warehouse ${n}.',
    input: z.object({
      customer: z.string().describe("The customer's account number."),
      quantity: z.number().describe('How many of each item.'),
      speed: z.enum(['economy', 'standard', 'express']).describe('How fast to ship.'),
      items: z.array(z.string()).describe('The stock codes.'),
      address: z.object({ city: z.string(), postcode: z.string() }).describe('Where to ship to.'),
    }),
    output: z.object({ id: z.string(), total: z.number(), express: z.boolean() }),
    async run({ customer, quantity, speed, items, address }) {
      return { id: \`${n}-\${customer}-\${address.postcode}\`, total: quantity * items.length, express: speed === 'express' };
    },
  },`;

export const toolsSource = (numbers) => `import { z } from 'zod';

export default [${numbers.map(tool).join('')}
];
`;

export const EXTRA_TOOLS = `import { z } from 'zod';

const receipt = z.object({ id: z.string(), total: z.number(), express: z.boolean() });
const receipts = [];

export default [
  {
    name: 'place_checked_order',
    description: 'Places an order whose fields have rules.',
    input: z.object({
      customer: z.string().min(1).max(40),
      quantity: z.int().min(1).max(1000),
      speed: z.enum(['economy', 'standard', 'express']),
      items: z.array(z.string()).min(1),
      address: z.object({ city: z.string().min(1).max(60), postcode: z.string().min(3).max(10) }),
    }),
    output: receipt,
    async run({ customer, quantity, speed, items, address }) {
      return { id: \`checked-\${customer}-\${address.postcode}\`, total: quantity * items.length, express: speed === 'express' };
    },
  },
  {
    name: 'export_receipts',
    description: 'Returns the first receipts.',
    input: z.object({ count: z.number() }),
    output: z.object({ receipts: z.array(receipt) }),
    async run({ count }) {
      for (let n = receipts.length; n < count; n++) receipts.push({ id: \`receipt-\${n}\`, total: n, express: n % 3 === 0 });
      return { receipts: receipts.slice(0, count) };
    },
  },
];
`;

export const indexSource = (files) => `${files.map((file, n) => `import tools${n} from './${file}';`).join('\n')}

export default [${files.map((_, n) => `...tools${n}`).join(', ')}];
`;
