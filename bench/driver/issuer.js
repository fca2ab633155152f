import { generateKeyPairSync, sign } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

const RESOURCE = 'https://orders.example/mcp';

const encoded = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');

/** Publishes a key on loopback. Gives the `auth` option that trusts it, and a token that it has signed. */
export async function startIssuer() {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const keys = JSON.stringify({ keys: [publicKey.export({ format: 'jwk' })] });
  const server = createServer((_, response) => response.writeHead(200, { connection: 'close' }).end(keys));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const claims = { iss: issuer, aud: RESOURCE, sub: 'ann', scope: 'orders', exp: Math.floor(Date.now() / 1000) + 3600 };
  const signed = `${encoded({ alg: 'RS256' })}.${encoded(claims)}`;
  return {
    auth: { issuer, resource: RESOURCE, jwksUrl: `${issuer}/keys` },
    token: `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`,
  };
}
