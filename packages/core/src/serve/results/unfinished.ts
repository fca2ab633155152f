import type { CallToolResult } from '@modelcontextprotocol/server';
import { Refusal } from '../dispatch/failures.js';
import { GET_RESULT, NEXT_KEY } from './offer.js';

/** Adds the id with which to come back: as text for the model, and in `_meta` for code. */
export function unfinished(result: CallToolResult, id: string, state: string, purpose: string): CallToolResult {
  const text = `${state} Call ${GET_RESULT.name} with {"id":"${id}"} ${purpose}.`;
  return {
    ...result,
    content: [...result.content, { type: 'text', text }],
    _meta: { ...result._meta, [NEXT_KEY]: { id } },
  };
}

/** One answer for an id that is unknown, has expired or is another caller's, so that none can be told from the others. */
export const unknownId = (): Refusal =>
  new Refusal('unknown-id', 'There is no result with this id. It may have expired.');
