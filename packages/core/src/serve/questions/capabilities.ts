import {
  type ClientCapabilities,
  type InputRequest,
  MissingRequiredClientCapabilityError,
} from '@modelcontextprotocol/server';
import type { Questions } from '../dispatch/call.js';
import type { Exchange } from '../dispatch/exchange.js';
import { ProtocolFault, Refusal } from '../dispatch/failures.js';

/** What the client would have had to declare to be asked this, if it did not. */
export function missingCapability(
  question: InputRequest,
  { elicitation, sampling, roots }: ClientCapabilities = {},
): ClientCapabilities | undefined {
  if (question.method === 'roots/list') return roots ? undefined : { roots: {} };
  if (question.method === 'elicitation/create') {
    if (question.params.mode === 'url') return elicitation?.url ? undefined : { elicitation: { url: {} } };
    // A client from before there were modes declares `{}`, and means forms.
    return elicitation && (elicitation.form || !elicitation.url) ? undefined : { elicitation: { form: {} } };
  }
  if (question.params.tools || question.params.toolChoice)
    return sampling?.tools ? undefined : { sampling: { tools: {} } };
  return sampling ? undefined : { sampling: {} };
}

/** The protocol's own error for a client that knows it, and otherwise a failed call. */
export function incapable(requiredCapabilities: ClientCapabilities, message: string, exchange: Exchange): Error {
  return exchange.era === 'modern' && exchange.channel
    ? new ProtocolFault(new MissingRequiredClientCapabilityError({ requiredCapabilities }, message))
    : new Refusal('missing-capability', message);
}

/** Throws unless the client has declared that it can be asked all of these. */
export function requireCapabilities(questions: Questions, exchange: Exchange): void {
  const { capabilities, channel, era } = exchange;
  const missing = Object.values(questions).flatMap((question) => missingCapability(question, capabilities) ?? []);
  if (missing.length === 0) return;
  const required: Record<string, object> = {};
  for (const [name, modes] of missing.flatMap(Object.entries)) required[name] = { ...required[name], ...modes };
  const names = Object.keys(required).join(' and ');
  const isStateless = era === 'legacy' && channel && !capabilities;
  const hint = isStateless ? ' Over HTTP, a 2025 client can be asked only with legacySessions.' : '';
  const message = `This call needs the client's ${names} capability, which the client has not declared.${hint}`;
  throw incapable(required, message, exchange);
}
