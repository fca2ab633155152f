import { setTimeout as sleep } from 'node:timers/promises';
import { type McpContext, McpTool, ToolError } from '@class2mcp/core';
import { form } from './forms.js';

/** Stands for the work that comes before a question. A question at the very start is asked before there is a task. */
const prepare = (): Promise<void> => sleep(100);

export class Tasks {
  /** Greets at once, with no task. */
  @McpTool({ name: 'greet' })
  greet(name: string): string {
    return `Hello, ${name}!`;
  }

  /** Takes as long as it is told to. */
  @McpTool({ name: 'slow_compute', task: true })
  async compute(seconds: number, signal: AbortSignal, label = 'work'): Promise<string> {
    await sleep(seconds * 1000, undefined, { signal });
    return `Finished ${label}.`;
  }

  /** Ends with an error that the model may read. Its task has completed. */
  @McpTool({ name: 'failing_job', task: 'required' })
  async refuse(): Promise<string> {
    await sleep(1000);
    throw new ToolError('The job found nothing to do.');
  }

  /** Ends with a fault of the server's. Its task has failed. */
  @McpTool({ name: 'protocol_error_job', task: true })
  crash(): string {
    throw new Error('The job broke.');
  }

  /** Asks a question while it runs. */
  @McpTool({ name: 'confirm_delete', task: true })
  async remove(filename: string, context: McpContext): Promise<string> {
    await prepare();
    const { content } = await context.elicit(`Delete ${filename}?`, form({ confirm: 'boolean' }));
    return content?.confirm ? `Deleted ${filename}.` : `Kept ${filename}.`;
  }

  /** Asks two questions at once while it runs. */
  @McpTool({ name: 'multi_input', task: true })
  async two(context: McpContext): Promise<string> {
    await prepare();
    const answers = await Promise.all([
      context.elicit('What is your name?', form({ name: 'string' })),
      context.elicit('Go ahead?', form({ confirm: 'boolean' })),
    ]);
    return JSON.stringify(answers);
  }

  /** Asks first, and then runs as a task. */
  @McpTool({ name: 'test_tool_with_task', task: 'required' })
  async askFirst(context: McpContext): Promise<string> {
    const { content } = await context.elicit('What is your name?', form({ name: 'string' }), { key: 'user_name' });
    return `Hello, ${String(content?.name)}!`;
  }
}
