// The server's CPU for one call over HTTP with a token of login(), and with an issuer's JWT. The tool does nothing, so
// the token's share of the cost is as large as it can be.
// Usage: npm run bench -- login [calls] [rounds]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, createServer, request } from 'node:http';
import { fileURLToPath } from 'node:url';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { visitor } from '../test/login/support/visitor.js';

const IN_FLIGHT = 8;
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function originOf(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

async function actAsServer(issuer) {
  const { createApp, emptyRegistry } = await import('@class2mcp/core/internal/run');
  const { login } = await import('@class2mcp/login');
  const server = createServer();
  const url = `${await originOf(server)}/mcp`;
  const signIn = ({ email }) => ({ subject: email, headers: { authorization: `Bearer ${'x'.repeat(300)}` } });
  const auth = issuer ? { issuer, resource: url, jwksUrl: `${issuer}/keys` } : login({ url, signIn });
  const ping = {
    kind: 'tool',
    name: 'ping',
    talks: false,
    definition: () => ({ name: 'ping', inputSchema: { type: 'object' } }),
    accept: () => ({ arguments: {}, run: () => ({ content: [{ type: 'text', text: 'pong' }] }) }),
  };
  const registry = { ...emptyRegistry(), tools: new Map([['ping', ping]]) };
  server.on('request', createApp(registry, { name: 'bench', version: '1', auth }).nodeHandler);
  process.on('message', () => process.send({ cpu: process.cpuUsage().user + process.cpuUsage().system }));
  process.on('disconnect', () => process.exit());
  process.send({ url });
}

async function start(...args) {
  const child = fork(fileURLToPath(import.meta.url), ['--server', ...args]);
  child.on('exit', (code) => code && process.exit(code));
  const answer = async () => (await once(child, 'message'))[0];
  return { ...(await answer()), costs: [], cpu: async () => (child.send({}), (await answer()).cpu) };
}

async function callMany({ url, token }, calls) {
  const agent = new Agent({ keepAlive: true });
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'ping', arguments: {} } });
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const lane = async () => {
    for (let done = 0; done < calls / IN_FLIGHT; done++) {
      const [response] = await once(request(url, { method: 'POST', headers, agent }).end(body), 'response');
      const text = Buffer.concat(await response.toArray()).toString();
      if (!text.includes('pong')) throw new Error(text);
    }
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
  agent.destroy();
}

async function compare(calls, rounds) {
  const { publicKey, privateKey } = await generateKeyPair('RS256');
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const issuer = await originOf(createServer((_, response) => response.end(keys)));
  const [jwt, signedIn] = [await start(issuer), await start()];
  const claims = new SignJWT({ iss: issuer, aud: jwt.url, sub: 'ann', scope: 'read' }).setExpirationTime('1h');
  jwt.token = await claims.setProtectedHeader({ alg: 'RS256' }).sign(privateKey);
  signedIn.token = (await (await visitor(signedIn.url)).signIn()).tokens.access_token;
  // The first two rounds warm up.
  for (let round = -2; round < rounds; round++) {
    for (const server of [jwt, signedIn]) {
      const before = await server.cpu();
      await callMany(server, calls);
      if (round >= 0) server.costs.push(((await server.cpu()) - before) / calls);
    }
  }
  console.log(`JWT: ${median(jwt.costs).toFixed(1)} µs a call. login(): ${median(signedIn.costs).toFixed(1)} µs.`);
  console.log(
    `Ratio: ${median(signedIn.costs.map((cost, at) => cost / jwt.costs[at])).toFixed(2)} (target: 1.2 at most)`,
  );
  process.exit();
}

const [first, second] = process.argv.slice(2);
await (first === '--server' ? actAsServer(second) : compare(Number(first ?? 5000), Number(second ?? 9)));
