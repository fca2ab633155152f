import type { Records } from '../kept/records.js';

/** What `tasks.queue` is given. It carries only encrypted text. */
export interface TaskQueue {
  /** Nodes that give the same name share their tasks. */
  open(name: string): Promise<OpenTaskQueue>;
}

export interface OpenTaskQueue {
  records: Records;
  /** Resolves once the job is stored. */
  add(job: string): Promise<void>;
  /** Starts taking jobs. One is handed out again if `run` rejects or its node dies. */
  work(run: (job: string) => Promise<void>): void;
  /** Takes no more jobs, and resolves when those that run here have ended. */
  stop(): Promise<void>;
  close(): Promise<void>;
}
