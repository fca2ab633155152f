// The client that the conformance suite starts for each scenario. It uses only the bridge's public API.
import { createBridge } from '@class2mcp/bridge';

const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const redirectUrl = 'http://localhost:3000/callback';

const kept = { client: context.client_id && { client_id: context.client_id, client_secret: context.client_secret } };
const authProvider = {
  redirectUrl,
  clientMetadataUrl: 'https://conformance-test.local/client-metadata.json',
  clientMetadata: {
    client_name: 'class2mcp bridge',
    redirect_uris: [redirectUrl],
    grant_types: ['authorization_code', 'refresh_token'],
  },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  redirectToAuthorization() {},
};

/** The suite's authorisation server has no page: it redirects at once, and the redirect is not followed. */
async function authorize(url) {
  const { headers } = await fetch(url, { redirect: 'manual' });
  return new URL(headers.get('location')).searchParams;
}

const EXAMPLES = { string: 'text', number: 2, integer: 3, boolean: true };

/** Only what is required is given, since one scenario checks that defaults are filled in. */
const exampleOf = ({ properties = {}, required = [] }) =>
  Object.fromEntries(required.map((name) => [name, EXAMPLES[properties[name].type]]));

const bridge = await createBridge({
  mcpServers: { suite: { url: process.argv.at(-1), ...(scenario.startsWith('auth/') && { authProvider, authorize }) } },
  onElicit: ({ requestedSchema }) => ({ action: 'accept', content: exampleOf(requestedSchema) }),
  lifecycle: { readyMs: 60_000 },
});
console.error(bridge.health('suite').message);
const calls =
  context.toolCalls ??
  bridge.tools().tools.map(({ name, inputSchema }) => ({ name, arguments: exampleOf(inputSchema) }));
for (const { name: toolName, arguments: args } of calls) {
  const { message } = await bridge.execute({ serviceName: 'suite', toolName, args, raiseOnError: false });
  console.error(`${toolName}: ${message}`);
}
const connected = bridge.isConnected('suite');
await bridge.close();
process.exitCode = connected ? 0 : 1;
