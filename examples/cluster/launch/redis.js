import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, program } from './program.js';

/** A Redis with a password of its own. It keeps its data in `dir`, so a restart forgets no spent confirmation. */
export async function redisProgram(dir, log) {
  const port = await freePort();
  const password = randomBytes(16).toString('hex');
  const config = join(dir, 'redis.conf');
  const settings = [
    'bind 127.0.0.1',
    `port ${port}`,
    `requirepass ${password}`,
    `dir ${JSON.stringify(dir)}`,
    'appendonly yes',
    'save ""',
    'loglevel warning',
  ];
  writeFileSync(config, settings.join('\n'), { mode: 0o600 });
  const redis = program({ name: 'redis', command: 'redis-server', args: [config], port, log });
  return { ...redis, url: `redis://:${password}@127.0.0.1:${port}` };
}
