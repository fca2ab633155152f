import type { ChildProcess } from 'node:child_process';
import { existsSync } from 'node:fs';
import type { JSONRPCMessage, Transport } from '@modelcontextprotocol/client';
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio';
import { isRecord } from '@class2mcp/core/internal';
import spawn from 'cross-spawn';
import type { StdioTarget } from '../config/server-config.js';
import { NeverSent } from './failures.js';
import { MAX_MESSAGE_BYTES, TooLarge } from './message-size.js';
import { parseAnswer } from './parse-answer.js';
import { endTree, OWN_GROUP, watchTree } from './process-tree.js';

const KEPT_STDERR = 16_384;
const SHOWN_STDERR = 1000;
const DRAIN_MS = 200;

const isMessage = (value: unknown): value is JSONRPCMessage => isRecord(value) && value.jsonrpc === '2.0';

/**
 * The message on a line, or those of a batch, which 2025-03-26 allows. Servers print banners and logs on stdout too,
 * sometimes with no newline before a message.
 */
function messagesIn(line: string): JSONRPCMessage[] {
  const start = line.search(/\[\s*\{|\{/);
  if (start < 0) return [];
  try {
    const parsed = parseAnswer(start === 0 ? line : line.slice(start));
    return (Array.isArray(parsed) ? parsed : [parsed]).filter(isMessage);
  } catch {
    return [];
  }
}

/** Unlike the SDK's, it starts the server once, says why it ended, and ends all that the server started. */
export class ChildTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** The SDK knows a stdio transport by `stderr` and `pid`. */
  readonly stderr = null;
  pid: number | undefined;
  /** Why the server went away, if it was not asked to. */
  failure: string | undefined;
  #child: ChildProcess | undefined;
  #ending: Promise<void> | undefined;
  #log = '';
  #partial = '';

  constructor(
    private readonly target: StdioTarget,
    private readonly scrub: (text: string) => string,
  ) {}

  start(): Promise<void> {
    const { command, args = [], env, cwd } = this.target;
    return new Promise((resolve, reject) => {
      if (this.#ending) throw new NeverSent('The connection is closed.');
      const options = { cwd, env: { ...getDefaultEnvironment(), ...env }, detached: OWN_GROUP, windowsHide: true };
      const child = spawn(command, args, options);
      this.#child = child;
      this.pid = child.pid;
      child.once('spawn', resolve).on('error', (error: NodeJS.ErrnoException) => {
        const missing = cwd && !existsSync(cwd) ? `its folder ${cwd} does not exist` : 'there is no such command';
        this.#fail(
          `"${command}" could not be started: ${error.code === 'ENOENT' ? missing : 'it failed'} (${error.code}).`,
        );
        reject(error);
      });
      if (child.pid === undefined) return;
      watchTree(child.pid);
      // A failed write reaches its own callback.
      for (const stream of child.stdio) stream?.on('error', () => {});
      child.stdout!.setEncoding('utf8').on('data', (chunk: string) => this.#read(chunk));
      child.stderr!.setEncoding('utf8').on('data', (chunk: string) => {
        this.#log = (this.#log + chunk).slice(-KEPT_STDERR);
      });
      child.once('exit', (code, signal) => {
        const report = (): void => this.#died(signal ? `was ended by ${signal}` : `exited with code ${code}`);
        // Its last output is still on the way, but `close` never comes if a child of its own holds the pipes.
        const timer = setTimeout(report, DRAIN_MS).unref();
        child.once('close', () => {
          clearTimeout(timer);
          report();
        });
      });
    });
  }

  send(message: JSONRPCMessage): Promise<void> {
    return new Promise((resolve, reject) => {
      const input = this.#ending ? undefined : this.#child?.stdin;
      if (!input?.writable) throw new NeverSent('The process has ended.');
      input.write(`${JSON.stringify(message)}\n`, (error) =>
        error ? reject(new NeverSent('The process no longer reads its input.', { cause: error })) : resolve(),
      );
    });
  }

  close(): Promise<void> {
    if (!this.#ending) {
      this.#ending = this.#end();
      this.onclose?.();
    }
    return this.#ending;
  }

  async #end(): Promise<void> {
    if (!this.#child) return;
    await endTree(this.#child);
    for (const stream of this.#child.stdio ?? []) stream?.destroy();
  }

  #fail(why: string): void {
    if (this.#ending) return;
    this.failure = why;
    void this.close();
  }

  #died(how: string): void {
    // A secret may be cut in two where the kept text begins.
    const whole = this.#log.length < KEPT_STDERR ? this.#log : this.#log.replace(/^\S*/, '');
    const tail = this.scrub(whole).trim().slice(-SHOWN_STDERR);
    this.#fail(`The process ${how}.${tail && ` Its stderr ends: ${tail}`}`);
  }

  #read(chunk: string): void {
    const lines = chunk.split('\n');
    lines[0] = this.#partial + lines[0]!;
    this.#partial = lines.pop()!;
    for (const message of lines.flatMap(messagesIn)) {
      try {
        if (!this.#ending) this.onmessage?.(message);
      } catch (error) {
        // The SDK throws on some messages, such as a stray one that is nested too deeply to quote.
        this.onerror?.(error as Error);
      }
    }
    if (this.#partial.length <= MAX_MESSAGE_BYTES) return;
    this.#partial = '';
    this.#fail(new TooLarge().message);
  }
}
