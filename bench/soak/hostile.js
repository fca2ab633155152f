// A caller who tries to take the server down, from a thread of its own. The proxy's header gives it its own address.
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { ENVELOPE, MODERN } from './calls.js';

const sockets = new Set();

function requestOf(method, params, fill = '') {
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta: ENVELOPE } }).replace(
    '"FILL"',
    fill,
  );
  const headers = {
    host: 'localhost',
    'x-forwarded-for': '192.0.2.66',
    'content-type': 'application/json',
    'content-length': body.length,
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': MODERN,
    'mcp-method': method,
    ...(params.name && { 'mcp-name': params.name }),
  };
  const head = Object.entries(headers).map((pair) => `${pair.join(': ')}\r\n`);
  return Buffer.from(`POST /mcp HTTP/1.1\r\n${head.join('')}\r\n${body}`);
}

const callOf = (name, args, fill) => requestOf('tools/call', { name, arguments: args }, fill);
const DENSE = callOf('soak_hold', { data: 'FILL' }, `[${'{},'.repeat(1_300_000)}{}]`);

/** Each is sent on that many connections at once, and nothing is read. */
const ABUSES = {
  'a million objects, held by a slow method': [3, DENSE],
  'a result of 4 MB': [40, callOf('soak_page', { size: 4e6 })],
  'a body that stops just short of its end': [20, DENSE.subarray(0, -1)],
  'a stream of notices': [
    300,
    requestOf('subscriptions/listen', { notifications: { resourceSubscriptions: ['soak://news'] } }),
  ],
  'calls that never end, all on one connection': [1, Buffer.concat(Array(4000).fill(callOf('soak_wait', {})))],
  'a stray rejection': [20, callOf('soak_forget', {})],
  'nothing but brackets': [3, callOf('soak_hold', { data: 'FILL' }, '['.repeat(4e6))],
};

const sent = Object.fromEntries(Object.keys(ABUSES).map((abuse) => [abuse, 0]));
const told = once(parentPort, 'message').then(() => true);

for (let isTold = false; !isTold;) {
  for (const [abuse, [connections, bytes]] of Object.entries(ABUSES)) {
    for (let count = 0; count < connections; count++) {
      const socket = connect(new URL(workerData.url).port, '127.0.0.1').on('error', () => {});
      sockets.add(socket);
      socket.write(bytes);
    }
    sent[abuse] += connections;
    isTold ||= await Promise.race([told, sleep(700, false)]);
  }
  for (const socket of sockets) socket.resetAndDestroy();
  sockets.clear();
}
parentPort.postMessage(sent);
