import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { readTextFile } from '@class2mcp/core/internal';
import { hasFile } from '../cache/footprint.js';

export interface Package {
  folder: string;
  name?: string;
  version?: string;
  type?: string;
  dependencies?: string[];
}

const packages = new Map<string, Package | undefined>();
const installedRoots = new Set<string>();
const names = new Map<string, string | undefined>();

export function contains(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The compiler's paths have forward slashes, and on some systems lower case. */
const comparable = (path: string): string => path.replaceAll('\\', '/').toLowerCase();

function homeOf(root: string): string {
  const folder = packageAt(root)?.folder ?? root;
  return /node_modules/.test(relative(folder, root)) ? root : folder;
}

/** A project may itself have been installed, as a server that is run through npx is. Its files are still its own. */
export function addOwnRoot(root: string): void {
  const home = `${comparable(homeOf(root))}/`;
  if (home.includes('/node_modules/')) installedRoots.add(home);
}

export function isInstalled(file: string): boolean {
  if (!file.includes('node_modules')) return false;
  const path = comparable(file);
  const own = [...installedRoots].find((root) => path.startsWith(root)) ?? '/';
  return path.includes('/node_modules/', own.length - 1);
}

export function isDeclarationFile(file: string): boolean {
  return /\.d\.([cm]?ts|[^./\\]+\.ts)$/.test(file);
}

/** The JavaScript beside a declaration file. Any other file is its own code. */
export function codeOf(file: string): string {
  return file.replace(/\.d\.([cm]?)ts$/, '.$1js');
}

function readPackage(folder: string): Package {
  try {
    const { name, version, type, dependencies, devDependencies } = JSON.parse(
      readTextFile(join(folder, 'package.json')),
    );
    return { folder, name, version, type, dependencies: Object.keys({ ...dependencies, ...devDependencies }) };
  } catch {
    // Node reports a malformed package.json when a file under it is run.
    return { folder };
  }
}

function packageAt(folder: string): Package | undefined {
  if (!packages.has(folder)) {
    const above = (): Package | undefined => (dirname(folder) === folder ? undefined : packageAt(dirname(folder)));
    packages.set(folder, hasFile(join(folder, 'package.json')) ? readPackage(folder) : above());
  }
  return packages.get(folder);
}

/** The nearest package.json. */
export function packageOf(file: string): Package | undefined {
  return packageAt(dirname(file));
}

/** The name of the package that a file belongs to, past a package.json that only sets a folder's module type. */
export function packageNameOf(file: string): string | undefined {
  if (!names.has(file)) names.set(file, findName(file));
  return names.get(file);
}

function findName(file: string): string | undefined {
  const installed = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(file.replaceAll('\\', '/'))?.[1];
  if (installed) return installed.replace(/^@types\/(.+)__/, '@$1/').replace(/^@types\//, '');
  const found = packageOf(file);
  return found && (found.name ?? (dirname(found.folder) === found.folder ? undefined : packageNameOf(found.folder)));
}

/** `@scope/name` for `@scope/name/deep`. None for a relative path. */
export function packageOfSpecifier(specifier: string): string | undefined {
  return /^(?:@[^/]+\/)?[^./#~@][^/]*/.exec(specifier)?.[0];
}

const TEST_FILE = /\.(\w+-)?(test|spec)\.[cm]?[jt]sx?$/;
const SKIPPED_FOLDER = /^(\..*|node_modules|tests?|__(tests|mocks|fixtures)__)$/;

/** Whether a scan of `folder` passes over a file in it: a test, or what is in a dot-folder. */
export function isSkipped(file: string, folder: string): boolean {
  const names = relative(folder, file)
    .split(sep)
    .filter((name) => name !== '..');
  const name = names.pop()!;
  return name.startsWith('.') || TEST_FILE.test(name) || names.some((each) => SKIPPED_FOLDER.test(each));
}
