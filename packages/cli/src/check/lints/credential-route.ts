import type { JsonSchema } from '@class2mcp/core/internal';
import { placesIn } from '../schema-places.js';
import { type Lint, wordsIn } from './lint.js';

const PASSWORD = /(?:^| )(?:pass ?word|passwd|passphrase|pwd|passcode|client secret|refresh token)$/;
const TOKEN = /^token$|(?:^| )(?:jwt|(?:access|refresh|auth|api|bearer|session|id) ?token|api ?key)$/;

const pathOf = (schema: JsonSchema, pattern: RegExp): string | undefined =>
  placesIn(schema).find(
    (place) => place.name && place.schema.type !== 'boolean' && pattern.test(wordsIn(place.name).join(' ')),
  )?.path;

export const credentialRoute: Lint = ({ entry, tool, result, swept }) => {
  if (!tool || !swept || entry.kind !== 'tool' || !entry.route) return [];
  const [password, token] = [pathOf(tool.definition('modern').inputSchema, PASSWORD), pathOf(result, TOKEN)];
  const deeds = [password && `takes a password (${password})`, token && `hands out a token (${token})`].filter(Boolean);
  if (deeds.length === 0) return [];
  return [
    {
      code: 'credential-route',
      message: `A sweep exposes this route, which ${deeds.join(' and ')}, so a model would handle a person's credentials.`,
      fix: `Keep it out with tools: { '${entry.label}': { exposed: false } }, and sign people in with @class2mcp/login.`,
    },
  ];
};
