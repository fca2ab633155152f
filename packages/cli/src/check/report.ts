import { formatProblem, type Problem } from '@class2mcp/core/internal';
import type { Listing } from '@class2mcp/core/internal/describe';
import { CALL_TOOL, SEARCH_TOOLS } from '@class2mcp/core/internal/run';
import { plain, style } from '../terminal.js';
import { counted } from './counted.js';
import { toolTokens } from './tokens.js';

export function findingText(finding: Problem, level: 'warning' | 'error'): string {
  return `${(level === 'error' ? style.red : style.yellow)(`${level}:`)} ${plain(formatProblem(finding))}`;
}

export function tokenTable(tools: Listing['tools'], search = false): string {
  const rows = tools.map((tool) => ({ name: tool.name, tokens: toolTokens(tool) }));
  const total = rows.reduce((sum, { tokens }) => sum + tokens, 0);
  const listed = search ? ` With search, about ${toolTokens(SEARCH_TOOLS) + toolTokens(CALL_TOOL)}.` : '';
  const heading = `The list of ${counted(tools.length, 'tool')} costs about ${counted(total, 'token')}.${listed}`;
  const lines = rows
    .toSorted((a, b) => b.tokens - a.tokens)
    .map(({ name, tokens }) => `${String(tokens).padStart(7)}  ${style.cyan(plain(name))}`);
  return [style.bold(heading), ...lines].join('\n');
}
