import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { onCleanup, until } from '../support/lifetime.js';
import { root } from '../support/project.js';

/** Goes through the code blocks of a page in `docs/getting-started`, in the folder `dir`. */
export function tutorial(name, { dir, clone, port }) {
  const env = {
    ...process.env,
    PORT: port,
    NO_COLOR: '1',
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  };
  const page = readFileSync(join(root, `docs/getting-started/${name}.md`), 'utf8')
    .replaceAll('/path/to/class2mcp', clone.dir)
    .replaceAll(':3000', `:${port}`);
  const blocks = [...page.matchAll(/^```(\w+)\n(.*?)\n```$/gms)].map(([, language, code]) => ({ language, code }));

  function next(language) {
    expect(blocks[0].language).to.equal(language);
    return blocks.shift().code;
  }

  /** Runs the next commands until they have printed what the page says that they print, or else to their end. */
  async function follow() {
    const commands = next('sh');
    const printed = blocks[0].language === 'text' ? next('text') : undefined;
    // In a group of its own, since npx passes no signal on.
    const shell = spawn('sh', ['-ec', commands], { cwd: dir, env, detached: true });
    onCleanup(() => process.kill(-shell.pid, 'SIGKILL'));
    let [output, hasEnded] = ['', false];
    for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (chunk) => (output += chunk));
    const exitCode = once(shell, 'close').then(([code]) => ((hasEnded = true), code));
    await until(
      () => hasEnded || (printed && output.includes(printed)),
      () => output,
      800_000,
    );
    if (printed) expect(output).to.include(printed);
    return { exitsWith: async (code) => expect(await exitCode, output).to.equal(code) };
  }

  return { page, blocks, next, follow, runs: async (code = 0) => (await follow()).exitsWith(code) };
}
