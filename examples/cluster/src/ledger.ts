import { appendFile, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { McpContext, McpResource, McpTool, ToolError } from '@class2mcp/core';

export const JOURNAL_URI = 'ledger://journal';

/** A line of the journal. */
export interface Entry {
  action: 'pay' | 'refund' | 'dispute' | 'audit';
  payment: string;
  reason?: string;
  /** The node that wrote it. */
  node: string;
}

/** Writes each thing that it does to a file, which stands in for the database that the nodes share. */
export class Ledger {
  constructor(
    private readonly node: string,
    private readonly file: string,
    private readonly onChange: () => void,
  ) {}

  /**
   * Makes a payment.
   * @param payment The payment's id.
   * @param settleMs How long the bank takes to answer.
   */
  @McpTool()
  async pay(payment: string, settleMs = 0, signal?: AbortSignal): Promise<Entry> {
    const entry = await this.write({ action: 'pay', payment });
    await sleep(settleMs, undefined, { signal });
    return entry;
  }

  /**
   * Refunds a payment.
   * @param payment The payment's id.
   */
  @McpTool({ confirm: 'Refund payment {payment}?', destructiveHint: true })
  refund(payment: string): Promise<Entry> {
    return this.write({ action: 'refund', payment });
  }

  /**
   * Disputes a payment, after asking the person why.
   * @param payment The payment's id.
   */
  @McpTool()
  async dispute(payment: string, context: McpContext): Promise<Entry> {
    const form = { type: 'object', properties: { reason: { type: 'string' } }, required: ['reason'] };
    const answer = await context.elicit(`Why do you dispute ${payment}?`, form, { key: 'why' });
    if (answer.action !== 'accept') throw new ToolError('The person gave no reason.');
    return this.write({ action: 'dispute', payment, reason: String(answer.content?.reason) });
  }

  /**
   * Audits a payment, which takes a while.
   * @param payment The payment's id.
   * @param seconds How long it takes.
   */
  @McpTool({ task: true })
  async audit(payment: string, seconds: number, context: McpContext): Promise<Entry> {
    const entry = await this.write({ action: 'audit', payment });
    for (let done = 0; done < seconds; done++) {
      await context.progress(done, seconds, `Auditing on ${this.node}`);
      await sleep(1000, undefined, { signal: context.signal });
    }
    return entry;
  }

  /** Everything that the nodes have done, one entry a line. */
  @McpResource({ uri: JOURNAL_URI, mimeType: 'application/jsonl' })
  journal(): Promise<string> {
    return readFile(this.file, 'utf8');
  }

  private async write(facts: Omit<Entry, 'node'>): Promise<Entry> {
    const entry = { ...facts, node: this.node };
    await appendFile(this.file, `${JSON.stringify(entry)}\n`);
    this.onChange();
    return entry;
  }
}
