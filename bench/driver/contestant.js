import { fork } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { fromBench } from './paths.js';

const START_MS = 120_000;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

async function listening(port) {
  for (const end = Date.now() + START_MS; Date.now() < end; await sleep(50)) {
    const socket = connect(port, '127.0.0.1');
    const connected = await once(socket, 'connect').catch(() => false);
    socket.destroy();
    if (connected) return;
  }
  throw new Error(`Nothing listens on port ${port}.`);
}

/** Starts a file of contestants/ as a process of its own. With `profile`, it leaves a CPU profile in bench/tmp. */
export async function startContestant(
  name,
  project,
  { transport, profile, options = {}, file = fromBench('contestants', `${name}.js`) },
) {
  const port = transport === 'http' ? await freePort() : undefined;
  const profiling = profile ? ['--cpu-prof', '--cpu-prof-interval=200', `--cpu-prof-name=${profile}.cpuprofile`] : [];
  const child = fork(file, port ? [project, String(port)] : [project], {
    cwd: fromBench('tmp'),
    env: { ...process.env, NODE_ENV: 'production', BENCH_OPTIONS: JSON.stringify(options) },
    execArgv: ['--require', fromBench('driver/probe.cjs'), ...profiling],
    stdio: ['pipe', port ? 'ignore' : 'pipe', 'pipe', 'ipc'],
  });
  let log = '';
  child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)));
  const died = (code, signal) => {
    throw new Error(`${name} ended with ${code ?? signal}.\n${log}`);
  };
  child.on('close', died);
  if (port) await listening(port);
  return {
    port,
    stdin: child.stdin,
    stdout: child.stdout,
    async usage() {
      child.send('usage');
      return (await once(child, 'message'))[0];
    },
    async stop() {
      child.off('close', died).disconnect();
      await once(child, 'exit');
    },
  };
}
