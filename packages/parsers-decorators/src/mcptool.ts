import { defineParser, type McpArgOptions, type ParameterInfo } from '@class2mcp/core';
import { methodRecord, valueRecord } from '@class2mcp/core/internal';

function fromArgs({ method, name }: ParameterInfo): McpArgOptions | undefined {
  const args = method && methodRecord(method).mcpTool?.args;
  const said = args && Object.hasOwn(args, name) ? args[name] : undefined;
  return typeof said === 'string' ? { description: said } : said;
}

/** Reads `@McpTool`, `@McpResource`, `@McpPrompt` and `@McpArg`. */
export default defineParser({
  parseDescription(method) {
    const { mcpTool, resource, prompt } = methodRecord(method);
    const options = mcpTool ?? resource ?? prompt;
    if (!options) return undefined;
    const { readOnlyHint, destructiveHint, idempotentHint, openWorldHint } = mcpTool ?? {};
    const { name, title, description, meta, icons } = options;
    return {
      name,
      title,
      description,
      meta,
      icons,
      annotations: { readOnlyHint, destructiveHint, idempotentHint, openWorldHint },
    };
  },
  parseParameter(parameter) {
    const [listed, own] = [fromArgs(parameter), valueRecord(parameter)?.mcpArg];
    if (!listed && !own) return undefined;
    const { name, description, required, schema } = { ...listed, ...own };
    return { name, description, required, schema };
  },
});
