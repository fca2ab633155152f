import { execFile, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'chai';
import { onCleanup, until } from './lifetime.js';
import { connectStdio } from './clients.js';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const command = join(root, 'packages/cli/bin/class2mcp.js');
/** TypeScript 5.9, as a user would have it. */
export const userTsc = join(root, 'test/node_modules/typescript/bin/tsc');

const OURS = { '@class2mcp/core': '*', '@class2mcp/parsers-decorators': '*', '@class2mcp/parsers-jsdoc': '*' };
const COMPILER_OPTIONS = {
  target: 'es2022',
  module: 'nodenext',
  strict: true,
  skipLibCheck: true,
  types: ['node'],
  rootDir: 'src',
  outDir: 'dist',
  experimentalDecorators: true,
  emitDecoratorMetadata: true,
};

/** Drives the project in `dir` as its owner would: through real processes. */
export function projectAt(dir) {
  const env = { ...process.env, NO_COLOR: '1' };
  const write = (files) => {
    for (const [path, content] of Object.entries(files)) {
      const raw = typeof content === 'string' || Buffer.isBuffer(content);
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), raw ? content : JSON.stringify(content, null, 2));
    }
  };
  const exec = (file, args) =>
    new Promise((resolve) => {
      const done = (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr });
      execFile(file, args, { cwd: dir, env, maxBuffer: 2 ** 28 }, done).stdin.end();
    });
  const node = (...args) => exec(process.execPath, args);
  const succeed = async (running) => {
    const { code, stdout, stderr } = await running;
    expect(code, `${stdout}${stderr}`).to.equal(0);
    return stdout;
  };
  /** Starts `node` with these arguments, and collects what it prints. */
  const start = (...args) => {
    const child = spawn(process.execPath, args, { cwd: dir, env });
    const running = { child, stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) child[stream].on('data', (chunk) => (running[stream] += chunk));
    child.stdin.on('error', () => {});
    onCleanup(() => child.kill('SIGKILL'));
    return running;
  };
  /** As `start`, and waits for the `url` that it prints on stderr. */
  const listen = async (...args) => {
    const running = start(...args);
    running.url = await until(
      () => {
        expect(running.child.exitCode, running.stderr).to.equal(null);
        return running.stderr.match(/http:\/\/127\.0\.0\.1:\d+\/mcp/)?.[0];
      },
      () => `a URL in: ${running.stderr}`,
    );
    return running;
  };
  const cli = (...args) => node(command, ...args);
  const stdio = (args, options) => connectStdio({ command: process.execPath, args, cwd: dir }, options);
  return {
    dir,
    at: (folder) => projectAt(join(dir, folder)),
    write,
    exec,
    node,
    succeed,
    start,
    listen,
    cli,
    stdio,
    tsc: () => succeed(node(userTsc, '-p', '.')),
    list: async (...args) => JSON.parse(await succeed(cli('list', 'src', '--json', ...args))),
    serve: (options) => stdio([command, 'serve', 'src'], options),
    http: (...args) => listen(command, 'serve', 'src', '--port', '0', ...args),
    /** The command exits 1, says each of `patterns`, and prints no stack trace of ours. */
    async fails(args, ...patterns) {
      const { code, stderr } = await cli(...args);
      expect(code, stderr).to.equal(1);
      for (const pattern of patterns) expect(stderr).to.match(pattern);
      expect(stderr).not.to.match(/^\s+at .*packages\/[\w-]+\/dist/m);
      return stderr;
    },
  };
}

/** Writes a user's project. It sits in a `tmp` folder inside `under`, and so resolves the packages installed there. */
export function project(files, { manifest, compilerOptions, under = join(root, 'test') } = {}) {
  mkdirSync(join(under, 'tmp'), { recursive: true });
  const made = projectAt(mkdtempSync(join(under, 'tmp', 'project-')));
  onCleanup(() => rmSync(made.dir, { recursive: true, force: true, maxRetries: 3 }));
  made.write({
    'package.json': { name: 'shop', version: '1.2.3', type: 'module', dependencies: OURS, ...manifest },
    'tsconfig.json': { include: ['src'], compilerOptions: { ...COMPILER_OPTIONS, ...compilerOptions } },
    ...files,
  });
  return made;
}
