import { once } from 'node:events';
import { createServer } from 'node:http';
import { onCleanup } from '../support/lifetime.js';

/** A port that another server holds, as a running copy of the application would. */
export async function takenPort() {
  const server = createServer((_, response) => response.end('"the other copy"')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onCleanup(() => server.close());
  return server.address().port;
}

/** The arguments that give `node` more environment variables. */
export const withVariables = (variables) => [
  '--import',
  `data:text/javascript,${encodeURIComponent(`Object.assign(process.env, ${JSON.stringify(variables)})`)}`,
];

export const ended = ({ child }) => (child.exitCode === null && !child.signalCode ? once(child, 'close') : undefined);
