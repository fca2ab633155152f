import { placesIn } from '../schema-places.js';
import { type Lint, wordsIn } from './lint.js';

// Matched against the name's words, at the end: `passwordHash` is a secret, and `passwordChangedAt` is not.
const SECRET = new RegExp(
  `(?:^| )(?:${[
    '\\w*(?:pass ?word|passwd|passphrase|secret)|pwd|passcode|credential|salt|jwt|otp|ssn|cvv|cvc|authorization',
    '(?:api|private|secret|access|signing|encryption|master|session) ?key',
    '(?:access|refresh|auth|api|bearer|session|id|reset|csrf|verification|confirmation|oauth|bot|invite) ?token|^token(?!s)',
    '(?:recovery|backup|reset|verification) code|(?:credit )?card number|connection string|session cookie',
  ].join('|')})s?(?: ?(?:hash|hashed|digest|salt|encrypted|plain|text|value|pem|\\d+))?$`,
);

export const secretInResult: Lint = ({ entry, result }) =>
  placesIn(result)
    .filter(({ name, schema }) => name && schema.type !== 'boolean' && SECRET.test(wordsIn(name).join(' ')))
    .map(({ path }) => ({
      code: 'secret-in-result',
      path,
      message: `The result's ${path} looks like a secret, and a model would read it.`,
      fix: `${
        entry.kind === 'tool' && entry.route
          ? "A route's response is sent as it is. Have the application leave it out, and mark it with @Exclude()."
          : 'Leave it out of the return type, or mark the property with @McpIgnore().'
      } Or, under "tools" in the config, give ${entry.label} exposed: false, or ignoreFindings: ['secret-in-result:${path}'].`,
    }));
