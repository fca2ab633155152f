// Serves the counter over stdio and HTTP. With an argument, the SDK's member of that name has another name, as it might
// after an upgrade.
import { register } from 'node:module';

const [member] = process.argv.slice(2);
const renaming = `export async function load(url, context, next) {
  const loaded = await next(url, context);
  const source = String(loaded.source);
  if (!url.includes('/@modelcontextprotocol/') || !source.includes('${member}')) return loaded;
  (await import('node:fs')).writeSync(2, 'renamed\\n');
  return { ...loaded, source: source.replaceAll(/\\b${member}\\b/g, 'renamedMember') };
}`;
if (member) register(`data:text/javascript,${encodeURIComponent(renaming)}`);

const { openCounter } = await import('./counter.js');
const { app } = openCounter();
await app.serveStdio();
console.error((await app.listen({ port: 0 })).url);
