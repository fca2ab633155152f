import { setTimeout as sleep } from 'node:timers/promises';
import { type McpContext, McpTool } from '@class2mcp/core';

export class Reports {
  /** Reports its progress. */
  @McpTool({ name: 'test_tool_with_progress' })
  async progress(context: McpContext): Promise<string> {
    for (const done of [0, 50, 100]) {
      await context.progress(done, 100);
      await sleep(50, undefined, { signal: context.signal });
    }
    return 'Finished.';
  }

  /** Logs each of its steps. */
  @McpTool({ name: 'test_tool_with_logging' })
  async steps(context: McpContext): Promise<string> {
    for (const step of ['Tool execution started', 'Tool processing data', 'Tool execution completed']) {
      await context.log('info', step);
      await sleep(50);
    }
    return 'Finished.';
  }

  /** Logs once. A 2026 client hears it only if its request names a log level. */
  @McpTool({ name: 'test_logging_tool' })
  async log(context: McpContext): Promise<string> {
    await context.log('info', 'Running');
    return 'Finished.';
  }
}
