// The state of tasks, as fields of a record. No field has two writers, unless the first to claim it wins.
import { EventEmitter } from 'node:events';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Answers, Questions } from '../dispatch/call.js';
import type { Exchange } from '../dispatch/exchange.js';
import type { Records } from '../kept/records.js';

/** What to run. A question ends a round, and the next starts the method again with the answers so far. */
export interface TaskCall extends Pick<Exchange, 'era' | 'version' | 'capabilities'> {
  tool: string;
  arguments: Record<string, unknown>;
  answers: Answers;
}

export interface Progress {
  progress: number;
  total?: number;
  message?: string;
}

export type Ending =
  | { status: 'completed'; result: CallToolResult }
  | { status: 'failed'; error: { code: number; message: string; data?: unknown } }
  | { status: 'cancelled' };

type Dated<T> = T & { at: number };

interface Fields {
  head: Dated<{ tool: string }>;
  progress: Dated<Progress>;
  /** The questions that ended the latest round. */
  asked: Dated<{ round: number; questions: Questions }>;
  /** What the round after those questions is to run. */
  call: TaskCall;
  end: Dated<Ending>;
  /** The id of the job that took a round. */
  [began: `began:${number}`]: string;
  [answer: `answer:${number}:${string}`]: unknown;
}

export interface Task extends Pick<Fields, 'head'>, Partial<Pick<Fields, 'progress' | 'asked' | 'end'>> {
  /** Those of `asked` that have no answer yet. None once it has ended. */
  pending: Questions | undefined;
  /** The answers to `asked`. */
  answers: Answers;
}

export interface TaskBook {
  records: Records;
  get<Field extends keyof Fields>(name: string, field: Field): Promise<Fields[Field] | undefined>;
  set<Field extends keyof Fields>(name: string, field: Field, value: Fields[Field]): Promise<void>;
  claim<Field extends keyof Fields>(name: string, field: Field, value: Fields[Field]): Promise<boolean>;
  read(name: string): Promise<Task | undefined>;
  /** The first ending of a task is the one that holds. */
  end(name: string, ending: Ending): Promise<void>;
  /** Tells of each change that this process makes to a task. Returns the function that stops that. */
  watch(name: string, listener: () => void): () => void;
}

const parsed = (text: string | undefined): never => (text === undefined ? undefined : JSON.parse(text)) as never;

export function createTaskBook(records: Records, ttlMs: number): TaskBook {
  const changes = new EventEmitter().setMaxListeners(0);
  const book: TaskBook = {
    records,
    get: async (name, field) => parsed((await records.read(name, [field]))[0]),
    async set(name, field, value) {
      await records.write(name, field, JSON.stringify(value));
      changes.emit(name);
    },
    async claim(name, field, value) {
      const isFirst = await records.claim(name, field, JSON.stringify(value));
      if (isFirst) changes.emit(name);
      return isFirst;
    },
    async read(name) {
      const texts = await records.read(name, ['head', 'progress', 'asked', 'end']);
      const [head, progress, asked, end] = texts.map(parsed) as unknown as [
        Task['head']?,
        Task['progress']?,
        Task['asked']?,
        Task['end']?,
      ];
      if (!head) return undefined;
      const questions = Object.entries(asked && !end ? asked.questions : {});
      const given =
        questions.length > 0
          ? await records.read(
              name,
              questions.map(([key]) => `answer:${asked!.round}:${key}`),
            )
          : [];
      const open = questions.filter((_, at) => given[at] === undefined);
      const answers = Object.fromEntries(questions.map(([key], at) => [key, parsed(given[at])]));
      return { head, progress, asked, end, answers, pending: open.length > 0 ? Object.fromEntries(open) : undefined };
    },
    async end(name, ending) {
      if (await book.claim(name, 'end', { ...ending, at: Date.now() }))
        await records.renew(name, { ttlMs, isIdle: true });
    },
    watch(name, listener) {
      changes.on(name, listener);
      return () => void changes.off(name, listener);
    },
  };
  return book;
}

export function statusMessageOf({ progress, end }: Task): string | undefined {
  if (end) return end.status === 'failed' ? end.error.message : undefined;
  if (!progress) return undefined;
  const count = progress.total === undefined ? `${progress.progress}` : `${progress.progress} of ${progress.total}`;
  return progress.message ? `${progress.message} (${count})` : count;
}
