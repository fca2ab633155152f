// A small MCP client. The official one costs more than the servers, which would then mostly wait.
import assert from 'node:assert/strict';
import { createInterface } from 'node:readline';
import { Pool } from 'undici';

export const MODERN = '2026-07-28';
export const LEGACY = '2025-11-25';

const CLIENT_INFO = { name: 'bench', version: '1.0.0' };
const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  'io.modelcontextprotocol/clientCapabilities': {},
};

function answerIn(text, type) {
  if (!type?.startsWith('text/event-stream')) return text ? JSON.parse(text) : undefined;
  const events = text.split('\n').filter((line) => line.startsWith('data: {'));
  const messages = events.map((line) => JSON.parse(line.slice('data: '.length)));
  return { ...messages.find(({ method }) => !method), notices: messages.filter(({ method }) => method) };
}

function overHttp({ port }, version, token) {
  let pool;
  const common = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': version,
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const post = (path, body, headers = { 'content-type': 'application/json' }) =>
    new Promise((resolve, reject) => {
      const chunks = [];
      let type;
      pool ??= new Pool(`http://127.0.0.1:${port}`);
      pool.dispatch(
        { path, method: 'POST', headers, body: JSON.stringify(body) },
        {
          onRequestStart() {},
          onResponseStart(_controller, _status, answered) {
            type = answered['content-type'];
            if (answered['mcp-session-id']) common['mcp-session-id'] = answered['mcp-session-id'];
          },
          onResponseData: (_, chunk) => chunks.push(chunk),
          onResponseEnd: () => resolve(answerIn(Buffer.concat(chunks).toString(), type)),
          onResponseError: (_, error) => reject(error),
        },
      );
    });
  function send(message) {
    const headers = { ...common };
    if (version === MODERN) headers['mcp-method'] = message.method;
    if (version === MODERN && message.params.name) headers['mcp-name'] = message.params.name;
    return post('/mcp', message, headers);
  }
  function rest() {
    void pool?.close();
    pool = undefined;
  }
  return { send, post, rest };
}

function overStdio({ stdin, stdout }) {
  const waiting = new Map();
  createInterface({ input: stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  const send = (message) =>
    new Promise((resolve) => {
      if (message.id === undefined) resolve();
      else waiting.set(message.id, resolve);
      stdin.write(`${JSON.stringify(message)}\n`);
    });
  return { send, rest: () => {} };
}

/** `rest` drops the idle connections, which a server might otherwise close just as the next round uses them. */
export async function connectTo(contestant, version, { handshake = version === LEGACY, token } = {}) {
  const { send, post, rest } = contestant.port ? overHttp(contestant, version, token) : overStdio(contestant);
  let lastId = 0;
  async function request(method, given) {
    const id = ++lastId;
    const params =
      version === MODERN ? { ...given, _meta: given._meta ? { ...ENVELOPE, ...given._meta } : ENVELOPE } : given;
    const answer = await send({ jsonrpc: '2.0', id, method, params });
    assert.equal(answer?.id, id, `The answer is not for the request: ${JSON.stringify(answer?.error)}`);
    return answer;
  }
  if (handshake) {
    const params = { protocolVersion: version, capabilities: {}, clientInfo: CLIENT_INFO };
    assert.equal((await request('initialize', params)).result?.protocolVersion, version);
    await send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  }
  return { request, post, rest };
}
