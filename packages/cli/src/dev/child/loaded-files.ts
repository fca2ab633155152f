import { createRequire } from 'node:module';
import { isAbsolute, sep } from 'node:path';
import { fileURLToPath } from 'node:url';

async function scriptUrls(): Promise<string[]> {
  if (!process.features.inspector) return [];
  // Node has no list of the ES modules that it has run, but a debugger is told of each script as it attaches.
  const { Session } = await import('node:inspector');
  const session = new Session();
  const urls: string[] = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.push(params.url));
  session.post('Debugger.enable');
  session.disconnect();
  return urls;
}

/** The user's files that this process has run or imported, such as JSON, or a linked package of the same repository. */
export async function loadedFiles(): Promise<string[]> {
  const scripts = (await scriptUrls()).map((url) => (url.startsWith('file:') ? fileURLToPath(url) : url));
  const all = new Set([...scripts, ...Object.keys(createRequire(import.meta.url).cache)]);
  return [...all].filter((file) => isAbsolute(file) && !file.includes(`${sep}node_modules${sep}`));
}
