import type { LoadedProject } from '@class2mcp/core/internal/describe';
import { createApp, startRegistry } from '@class2mcp/core/internal/run';
import { counted } from '../../check/counted.js';
import { servePage } from './page-server.js';

export interface ServedVersion {
  port: number;
  pagePort: number;
  summary: string;
  announce(): void;
  close(): Promise<void>;
}

/** Serves the project as `serve --port 0` would, with the page's routes beside it. */
export async function serveVersion(project: LoadedProject, key: string): Promise<ServedVersion> {
  const { registry, options, close, application } = await startRegistry(project);

  const owned = createApp(registry, {
    ...options,
    errors: 'exposed',
    auth: undefined,
    store: undefined,
    search: false,
  });
  const served = createApp(registry, options, {
    changing: true,
    onClose: () => owned.close().then(close),
  });
  application?.serve(served);
  const { url } = await served.listen({ port: 0 });

  const sizes = { tool: registry.tools.size, resource: registry.resources.size, prompt: registry.prompts.size };
  const parts = Object.entries(sizes).flatMap(([noun, size]) => (size > 0 ? counted(size, noun) : []));
  return {
    port: Number(new URL(url).port),
    pagePort: await servePage(project, registry, { served, owned }, key),
    summary: parts.join(', ') || 'nothing ("enabled" is false)',
    announce: () => served.replace(registry),
    close: served.close,
  };
}
