import { formatIssues, markLostDigits, messageOf } from '@class2mcp/core/internal';
import { CallFailure, type FailureCode } from '../connection/call-failure.js';
import { type CallSettings, toolOf } from '../connection/call.js';
import type { UsableTool } from '../connection/tool-list.js';
import { readArguments } from '../functions/arguments.js';
import type { ToolAddress } from '../functions/names.js';
import type { ExecutionResponse } from '../models/types.js';
import { callAndAnswer } from './questions.js';
import { resultText } from './result-text.js';
import type { Roster } from './roster.js';
import { noSuchService } from './views.js';

export interface Execution {
  response: ExecutionResponse;
  /** Absent on success. */
  code?: FailureCode;
}

/** What `execute` throws. */
export class ExecutionError extends Error {
  override readonly name = 'ExecutionError';

  constructor(
    readonly code: FailureCode,
    readonly response: ExecutionResponse,
  ) {
    super(response.error);
  }
}

export function failed(code: FailureCode, error: string): Execution {
  return { code, response: { success: false, message: error, text: error, error } };
}

/** The arguments as they will be sent. Throws a `CallFailure` that names each bad path. */
export function acceptArguments({ tool, input }: UsableTool, given: unknown): Record<string, unknown> {
  const { args, issues } = readArguments(input, given);
  if (issues.length === 0) return args;
  const message = `The arguments for "${tool.name}" are invalid, so it was not called:\n${formatIssues(issues)}`;
  throw new CallFailure('invalid-arguments', message);
}

/** Never rejects. */
export async function execute(
  roster: Roster,
  route: ToolAddress,
  args: unknown,
  settings: CallSettings,
): Promise<Execution> {
  const upstream = roster.upstreams.get(route.serviceName);
  if (!upstream) return failed('unknown-service', noSuchService(route.serviceName));
  let sent = false;
  try {
    const tool = toolOf(upstream, route.toolName);
    const accepted = acceptArguments(tool, args);
    sent = true;
    const result = await callAndAnswer(upstream, tool, accepted, settings);
    const text = resultText(result);
    if (!result.isError) return { response: { success: true, message: 'The call succeeded.', result, text } };
    const error = upstream.safeText(text) || 'The tool reported an error.';
    return { code: 'tool-error', response: { success: false, message: error, result, text: text || error, error } };
  } catch (error) {
    if (error instanceof CallFailure) return failed(error.code, error.message);
    const why = upstream.safeText(messageOf(error));
    if (sent) return failed('outcome-unknown', `The call ran, but its result cannot be read: ${why}`);
    return failed('invalid-arguments', `The arguments cannot be read: ${why}`);
  }
}

export async function executeByName(roster: Roster, name: string, args: unknown): Promise<Execution> {
  const route = roster.names.route(name);
  if (!route) return failed('unknown-tool', `There is no function ${JSON.stringify(String(name))}.`);
  let given = args;
  try {
    if (typeof args === 'string') given = JSON.parse(markLostDigits(args.trim() || '{}'));
  } catch (error) {
    return failed('invalid-arguments', `The arguments are not valid JSON, so nothing was called: ${messageOf(error)}`);
  }
  return execute(roster, route, given ?? {}, {});
}
