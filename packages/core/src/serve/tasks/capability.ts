// The protocol's tasks extension, as far as a server must know it before any task is made.
import type { Exchange } from '../dispatch/exchange.js';
import { incapable } from '../questions/capabilities.js';

const EXTENSION = 'io.modelcontextprotocol/tasks';

export const TASKS_CAPABILITY = { extensions: { [EXTENSION]: {} } };

export const TASK_METHODS = ['tasks/get', 'tasks/update', 'tasks/cancel'] as const;

export type TaskMethod = (typeof TASK_METHODS)[number];

/** 2025-11-25 has tasks of another form, which are not served. */
export const knowsTasks = ({ era, capabilities, servesTasks = false }: Exchange): boolean =>
  servesTasks && era === 'modern' && Object.hasOwn(capabilities?.extensions ?? {}, EXTENSION);

export function requireTasks(subject: string, exchange: Exchange): void {
  if (knowsTasks(exchange)) return;
  throw incapable(
    TASKS_CAPABILITY,
    `${subject} needs the extension ${EXTENSION}, which the client has not declared.`,
    exchange,
  );
}
