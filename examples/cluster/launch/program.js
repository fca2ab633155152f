import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { delimiter } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const START_MS = 60_000;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((done) => server.close(done));
  return port;
}

function accepts(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/** A program that listens on `port`, and can be stopped and started again. `log` gets what it prints. */
export function program({ name, command, args, env, port, log }) {
  let child;
  let ended;
  const running = () => child?.pid !== undefined && child.exitCode === null && child.signalCode === null;

  async function start() {
    if (await accepts(port)) throw new Error(`Port ${port} is in use, so ${name} cannot start.`);
    // Debian keeps nginx in /usr/sbin, which is not on a user's PATH.
    const PATH = [process.env.PATH, '/usr/sbin'].join(delimiter);
    child = spawn(command, args, { env: { ...process.env, PATH, ...env }, stdio: ['ignore', 'pipe', 'pipe'] });
    ended = new Promise((resolve) => child.once('close', (code, signal) => resolve(code ?? signal)));
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output = (output + text).slice(-4000);
        log?.(name, text);
      });
    }
    await once(child, 'spawn').catch((cause) => {
      throw new Error(`Cannot run ${command}. On Debian: apt-get install nginx-light redis-server`, { cause });
    });
    for (const end = Date.now() + START_MS; !(await accepts(port)); await sleep(25)) {
      if (!running() || Date.now() > end) throw new Error(`${name} did not start.\n${output}`);
    }
  }

  const signal = (which) => running() && child.kill(which);

  /** Resolves to its exit code, or to the signal that ended it. */
  function stop(which = 'SIGTERM') {
    signal(which);
    return ended;
  }

  return { name, port, start, signal, stop };
}
