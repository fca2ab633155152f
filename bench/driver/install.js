import { execSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './paths.js';
import { megabytes } from './rounds.js';

const BLOCK_BYTES = 512;

/** Packs `core`, installs it in an empty project, and measures node_modules as `du` does. */
export function measureInstall() {
  const cwd = mkdtempSync(join(tmpdir(), 'class2mcp-bench-'));
  const npm = (command) => execSync(`npm ${command} --loglevel=error`, { cwd, encoding: 'utf8' }).trim();
  try {
    writeFileSync(join(cwd, 'package.json'), '{}');
    const tarball = npm(`pack "${join(ROOT, 'packages/core')}"`);
    npm(`install ./${tarball} --prefer-offline --no-audit --no-fund`);
    const folder = join(cwd, 'node_modules');
    const sizes = readdirSync(folder, { recursive: true }).map((path) => lstatSync(join(folder, path)).blocks);
    const { packages } = JSON.parse(readFileSync(join(folder, '.package-lock.json'), 'utf8'));
    const disk = megabytes(sizes.reduce((sum, blocks) => sum + blocks) * BLOCK_BYTES);
    return { class2mcp: { disk: Number(disk.toFixed(1)), packages: Object.keys(packages).length } };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
