import type { Bridge } from '@class2mcp/bridge';
import type OpenAI from 'openai';

const MAX_TURNS = 10;
const OFFERED = ['mcp__own__*', 'read_text_file', 'list_*'];

/** Lets the model call tools until it has an answer. */
export async function answer(openai: OpenAI, model: string, bridge: Bridge, question: string): Promise<string> {
  const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: 'user', content: question }];
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const tools = bridge.functions('openai', { strict: true, include: OFFERED });
    const { message } = (await openai.chat.completions.create({ model, messages, tools })).choices[0];
    const calls = message.tool_calls?.filter((call) => call.type === 'function') ?? [];
    if (calls.length === 0) return message.content ?? '';
    messages.push(message);
    for (const { id, function: call } of calls) {
      // `include` chooses what is offered. A model can still name any other function.
      const isOffered = tools.some((tool) => tool.function.name === call.name);
      const content = isOffered ? (await bridge.executeByName(call.name, call.arguments)).text : 'No such function.';
      messages.push({ role: 'tool', tool_call_id: id, content });
    }
  }
  throw new Error(`The model had no answer after ${MAX_TURNS} turns.`);
}
