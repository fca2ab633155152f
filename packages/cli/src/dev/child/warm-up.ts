import { checkJsonSchema, createApp, emptyRegistry } from '@class2mcp/core/internal/run';
import reader from '@class2mcp/parsers-jsdoc';
import { runForPage } from './page-requests.js';

/** Does ahead of a save what a load and its first call would do on first use. It reads nothing of the project. */
export async function warmUp(): Promise<void> {
  await reader.openProject({ root: process.cwd(), run: 'source' }).scan([]);
  await checkJsonSchema({ type: 'string' }, '');
  const app = createApp(emptyRegistry(), { name: 'warm-up', version: '0', search: true });
  const params = { name: 'search_tools', arguments: { query: 'warm' } };
  const signal = new AbortController().signal;
  await runForPage(
    { served: app, owned: app },
    { method: 'tools/call', params, headers: [['x-warm-up', '1']] },
    signal,
    () => {},
  );
  await app.close();
}
