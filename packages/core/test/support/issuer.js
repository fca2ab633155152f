import { createServer } from 'node:http';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { onCleanup } from '../../../../test/support/lifetime.js';

/** Publishes keys and metadata, as an authorisation server does, and signs whatever a test asks for. */
export async function startIssuer({ resource, path = '', metadataPath = '/.well-known/oauth-authorization-server' }) {
  const keys = [];
  const server = createServer(({ url }, response) => {
    issuer.requests++;
    const body = { [metadataPath]: issuer.metadata, '/keys': { keys } }[url];
    response.writeHead(issuer.down ? 500 : body ? 200 : 404).end(JSON.stringify(body));
  });
  await new Promise((done) => server.listen(0, '127.0.0.1', done));
  onCleanup(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const issuer = {
    url: origin + path,
    metadata: { issuer: origin + path, jwks_uri: `${origin}/keys` },
    requests: 0,
    down: false,
    /** Returns a function that signs claims with a new key. */
    async addKey({ kid, alg = 'ES256', published = true } = {}) {
      const { publicKey, privateKey } = await generateKeyPair(alg);
      if (published) keys.push({ ...(await exportJWK(publicKey)), kid });
      return (claims) =>
        new SignJWT({
          iss: issuer.url,
          aud: resource,
          sub: 'ann',
          exp: Math.floor(Date.now() / 1000) + 86_400,
          ...claims,
        })
          .setProtectedHeader({ alg, kid })
          .sign(privateKey);
    },
    retireOldestKey: () => keys.shift(),
  };
  return issuer;
}
