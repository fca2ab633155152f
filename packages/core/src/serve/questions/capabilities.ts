import type { ClientCapabilities, InputRequest } from '@modelcontextprotocol/server';

/** What the client would have had to declare to be asked this, if it did not. */
export function missingCapability(
  question: InputRequest,
  { elicitation, sampling, roots }: ClientCapabilities = {},
): ClientCapabilities | undefined {
  if (question.method === 'roots/list') return roots ? undefined : { roots: {} };
  if (question.method === 'elicitation/create') {
    // A client from before there were modes declares `{}`, and means forms.
    return elicitation && (elicitation.form || !elicitation.url) ? undefined : { elicitation: { form: {} } };
  }
  if (question.params.tools || question.params.toolChoice)
    return sampling?.tools ? undefined : { sampling: { tools: {} } };
  return sampling ? undefined : { sampling: {} };
}
