import type { Listing } from '@class2mcp/core/internal/describe';

// Tokenisers split text into about these pieces, and common ones are a token each.
const PIECES = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|[\p{L}\p{M}]|\d{1,3}|[^\p{L}\p{M}\d\s_]+/gu;
const LETTERS_PER_TOKEN = 10;
const SIGNS_PER_TOKEN = 4;

/** About how many tokens a model reads for some JSON. Each provider has its own tokeniser and framing. */
export function tokensOf(value: unknown): number {
  let tokens = 0;
  for (const [piece] of JSON.stringify(value).matchAll(PIECES)) {
    tokens += Math.ceil(piece.length / (/^[a-z]/i.test(piece) ? LETTERS_PER_TOKEN : SIGNS_PER_TOKEN));
  }
  return tokens;
}

/** Clients give the model neither the output schema nor the hints. */
export function toolTokens({ name, description, inputSchema }: Listing['tools'][number]): number {
  return tokensOf({ name, description, inputSchema });
}
