import { didYouMean, isRecord, messageOf, ProjectError } from '@class2mcp/core/internal';
import { startApp } from '@class2mcp/core/internal/run';
import { type Invocation, type Outcome, UsageError } from '../command.js';
import { load } from '../load.js';
import { plain, print } from '../terminal.js';

/** JSON-RPC's code, which MCP gives for an unknown tool. */
const INVALID_PARAMS = -32_602;

function parseArguments(json = '{}'): Record<string, unknown> {
  const example = `Write it as --args '{"id":1}'.`;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new UsageError(`--args is not JSON: ${messageOf(error)}. ${example}`);
  }
  if (isRecord(value)) return value;
  throw new UsageError(`--args must be an object. ${example}`);
}

/** The application may turn out not to serve a route, and its tool is then gone by the time of the call. */
function explainUnserved(error: unknown, name: string): never {
  if (!isRecord(error) || error.code !== INVALID_PARAMS) throw error;
  const message = `The running application does not serve the route of "${name}".`;
  throw new ProjectError({ code: 'unknown-tool', message, fix: 'Register its controller with the application.' });
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { operand: name, flags } = invocation;
  const args = parseArguments(flags.args);
  const project = await load(invocation, { entry: { mount: false }, cache: !flags['no-cache'] });
  const app = await startApp({ ...project, options: { ...project.options, errors: 'exposed' } });
  try {
    const tools = project.catalog?.data.entries.flatMap((entry) => (entry.kind === 'tool' ? entry.name : [])) ?? [];
    const names = [...tools, ...(project.options.search ? app.tools.map((tool) => tool.name) : [])];
    if (!names.includes(name)) {
      const fix = `${didYouMean(name, names)}class2mcp list shows them all.`;
      throw new ProjectError({ code: 'unknown-tool', message: `There is no tool "${name}".`, fix });
    }
    const { content, structuredContent, isError } = await app
      .callInFull(name, args)
      .catch((error: unknown) => explainUnserved(error, name));
    const blocks = content.map((block) => (block.type === 'text' ? block.text : JSON.stringify(block)));
    const text = structuredContent === undefined ? blocks.join('\n') : JSON.stringify(structuredContent, null, 2);
    if (isError) console.error(plain(blocks.join('\n')));
    else print(process.stdout.isTTY ? plain(text) : text);
    return isError ? 1 : 0;
  } finally {
    await app.close();
  }
}
