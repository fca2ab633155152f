import { unescape } from 'node:querystring';
import type { AuthInfo } from '@modelcontextprotocol/client';
import type { McpContext, ServeOptions } from '@class2mcp/core/internal';
import type { ExtraRoute } from '@class2mcp/core/internal/run';
import type { Roster } from '../agent/roster.js';
import { serviceResponse, servicesResponse, toolsResponse } from '../agent/views.js';
import type { ApiResponse, ToolInfo } from '../models/types.js';

const ROUTE = /^\/(?:(tools)|services(?:\/([^/]+))?)\/?$/;

/** What `visible` may look at. Outside a call there is nobody to tell or ask. */
function contextOf({ signal, headers }: Request, auth: AuthInfo | undefined): McpContext {
  const ignore = (): Promise<void> => Promise.resolve();
  const refuse = (): Promise<never> => Promise.reject(new Error('A status route cannot ask a question.'));
  const questions = { elicit: refuse, elicitUrl: refuse, sample: refuse, roots: refuse };
  return { signal, headers, auth, progress: ignore, log: ignore, ...questions };
}

/** `GET /services`, `/services/:name` and `/tools`. They only read. */
export function statusRoutes(roster: Roster, visible: ServeOptions['visible']): ExtraRoute {
  async function shownTo(context: McpContext, tools: ToolInfo[]): Promise<ToolInfo[]> {
    if (!visible) return tools;
    const ask = async ({ functionName }: ToolInfo): Promise<boolean> =>
      visible({ kind: 'tool', name: functionName }, context);
    const shown = await Promise.all(tools.map((tool) => ask(tool).catch(() => false)));
    return tools.filter((_, at) => shown[at]);
  }

  async function dataAt(path: string, context: McpContext): Promise<{ success: boolean; message: string }> {
    const [, wantsTools, name] = ROUTE.exec(path) ?? [];
    if (wantsTools) {
      const tools = await shownTo(context, toolsResponse(roster).tools);
      const response = { success: true, message: 'The tools on offer.', tools, totalTools: tools.length };
      return response;
    }
    if (name === undefined) return servicesResponse(roster);
    const response = serviceResponse(roster, unescape(name));
    return Object.assign(response, { tools: await shownTo(context, response.tools) });
  }

  return {
    matches: (path) => ROUTE.test(path),
    async respond(request, auth) {
      const began = performance.now();
      const { pathname } = new URL(request.url);
      const reads = request.method === 'GET' || request.method === 'HEAD';
      const data = reads
        ? await dataAt(pathname, contextOf(request, auth))
        : { success: false, message: 'The status routes only answer GET.' };
      const body: ApiResponse = {
        success: data.success,
        message: data.message,
        data: data.success ? data : null,
        metadata: { path: pathname, timestamp: new Date().toISOString() },
        executionInfo: { durationMs: performance.now() - began },
      };
      const headers = { 'cache-control': 'no-store', ...(!reads && { allow: 'GET, HEAD' }) };
      return Response.json(body, { status: data.success ? 200 : reads ? 404 : 405, headers });
    },
  };
}
