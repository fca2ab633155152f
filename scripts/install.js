// Installs the workspace, then each folder that has a lockfile of its own: the ones given, or all under examples/ and
// test/. They are no workspaces because a git install would fetch a workspace's dependencies.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function lockedFolders(folder) {
  const below = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !['node_modules', 'tmp'].includes(entry.name))
    .flatMap((entry) => lockedFolders(join(folder, entry.name)));
  return existsSync(join(folder, 'package-lock.json')) ? [folder, ...below] : below;
}

function install(folder) {
  const stamp = join(folder, 'node_modules', '.installed');
  const lock = createHash('sha256')
    .update(readFileSync(join(folder, 'package-lock.json')))
    .digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  execSync('npm ci --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund', {
    cwd: folder,
    stdio: ['ignore', 2, 2],
  });
  writeFileSync(stamp, lock);
}

const given = process.argv.slice(2);
const folders = given.length > 0 ? given : ['examples', 'test'];
for (const folder of [root, ...folders.flatMap((name) => lockedFolders(join(root, name)))]) install(folder);
