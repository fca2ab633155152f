import { once } from 'node:events';
import { McpContext, McpTool } from '@class2mcp/core';

/** What the driver compares with its own account at the end. */
export const tally = { summed: 0, waited: 0, stillWaiting: 0 };

export interface Sum {
  tag: string;
  total: number;
}

async function untilAborted(signal: AbortSignal): Promise<void> {
  tally.waited++;
  tally.stillWaiting++;
  if (!signal.aborted) await once(signal, 'abort');
  tally.stillWaiting--;
}

export class Soak {
  /** Takes a turn or more, so that calls overtake each other. */
  @McpTool()
  async sum(tag: string, numbers: number[]): Promise<Sum> {
    tally.summed++;
    for (const _ of numbers) await new Promise(setImmediate);
    return { tag, total: numbers.reduce((total, number) => total + number, 0) };
  }

  @McpTool()
  async report(tag: string, context: McpContext): Promise<string> {
    await context.progress(1, 2, tag);
    return tag;
  }

  @McpTool()
  fail(tag: string): string {
    throw new Error(`Failed for ${tag}`);
  }

  @McpTool()
  wait(signal: AbortSignal): Promise<void> {
    return untilAborted(signal);
  }

  @McpTool()
  async stream(context: McpContext): Promise<void> {
    await context.progress(1);
    await untilAborted(context.signal);
  }
}
