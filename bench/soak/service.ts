import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpContext, McpResource, McpTool } from '@class2mcp/core';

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
  async hold(data: unknown): Promise<string> {
    await sleep(1000);
    return typeof data;
  }

  @McpTool()
  page(size: number): string {
    return Buffer.alloc(size, 'a').toString();
  }

  @McpTool()
  forget(): void {
    void Promise.reject(new Error('Nobody awaits this.'));
  }

  @McpResource({ uri: 'soak://news' })
  news(): string {
    return 'None.';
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
