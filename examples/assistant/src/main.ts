import { createBridge } from '@class2mcp/bridge';
import { createMcpApp } from '@class2mcp/core';
import OpenAI from 'openai';
import { answer } from './answer.js';
import { CalendarService } from './calendar.service.js';

const question = process.argv.slice(2).join(' ');
const model = process.env.OPENAI_MODEL;
if (!question || !model) {
  console.error('Set OPENAI_API_KEY and OPENAI_MODEL, then: npm start -- "How many days does the lease run?"');
  process.exit(2);
}

const openai = new OpenAI();
const app = await createMcpApp({ services: [CalendarService] });
const bridge = await createBridge({ file: 'mcp.json', mcpServers: { own: { app } } });
try {
  console.log(await answer(openai, model, bridge, question));
} finally {
  await bridge.close();
  await app.close();
}
