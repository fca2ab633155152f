import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export const MODERN = '2026-07-28';
export const ENVELOPE = {
  'io.modelcontextprotocol/protocolVersion': MODERN,
  'io.modelcontextprotocol/clientInfo': { name: 'soak', version: '1.0.0' },
  'io.modelcontextprotocol/clientCapabilities': {},
};
const ANSWER_MS = 60_000;

/** Starts a request on the call's connection. Ids repeat, as those of different clients do. */
function open({ url, agent, number, modern }, name, args) {
  const params = { name, arguments: args, _meta: { progressToken: 1, ...(modern && ENVELOPE) } };
  const body = JSON.stringify({ jsonrpc: '2.0', id: number % 7, method: 'tools/call', params });
  const headers = {
    'content-type': 'application/json',
    'content-length': body.length,
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': modern ? MODERN : '2025-11-25',
    ...(modern && { 'mcp-method': 'tools/call', 'mcp-name': name }),
  };
  const request = httpRequest(url, { method: 'POST', agent, headers, timeout: ANSWER_MS });
  request.on('timeout', () => request.destroy(new Error('No answer.'))).on('error', () => {});
  return { request, body };
}

/** The messages of the answer, the response last. */
async function ask(call, name, args) {
  const { request, body } = open(call, name, args);
  const [response] = await once(request.end(body), 'response');
  const answer = await text(response);
  const events = answer.startsWith('{') ? [answer] : [...answer.matchAll(/^data: (.+)$/gm)].map(([, json]) => json);
  const messages = events.map((json) => JSON.parse(json));
  if (messages.at(-1).id !== call.number % 7) throw new Error(`Another request's id: ${answer}`);
  return messages;
}

const said = ({ result }) => result.content[0].text;

function check(right, answer) {
  if (!right) throw new Error(JSON.stringify(answer));
}

/** Each kind of call, with its share in 100. `run` throws if the answer is wrong. */
export const KINDS = {
  good: {
    share: 55,
    async run(call) {
      const numbers = Array.from({ length: 1 + (call.number % 4) }, () => call.number);
      const [answer] = await ask(call, 'soak_sum', { tag: call.tag, numbers });
      const { tag, total } = answer.result.structuredContent;
      check(tag === call.tag && total === call.number * numbers.length, answer);
    },
  },
  'good, with progress': {
    share: 10,
    async run(call) {
      const answer = await ask(call, 'soak_report', { tag: call.tag });
      check(answer.length === 2 && answer[0].params.message === call.tag && said(answer[1]) === call.tag, answer);
    },
  },
  'invalid arguments': {
    share: 10,
    async run(call) {
      const [answer] = await ask(call, 'soak_sum', { tag: call.tag, numbers: [1], [`extra_${call.tag}`]: 1 });
      check(answer.result.isError && said(answer).includes(`extra_${call.tag}`), answer);
    },
  },
  'unknown tool': {
    share: 5,
    async run(call) {
      const [answer] = await ask(call, call.tag, {});
      check(answer.error.code === -32602 && answer.error.message.includes(call.tag), answer);
    },
  },
  'method throws': {
    share: 5,
    async run(call) {
      const [answer] = await ask(call, 'soak_fail', { tag: call.tag });
      check(answer.result.isError && !said(answer).includes(call.tag), answer);
    },
  },
  'cancelled while waiting': {
    share: 5,
    async run(call) {
      const { request, body } = open(call, 'soak_wait', {});
      let status;
      request.on('response', ({ statusCode }) => (status = statusCode));
      await once(request.end(body), 'finish');
      await sleep(call.number % 50);
      request.destroy();
      check(status === undefined, { status });
    },
  },
  'dropped half-way through the answer': {
    share: 5,
    async run(call) {
      const { request, body } = open(call, 'soak_stream', {});
      const [response] = await once(request.end(body), 'response');
      await once(
        response.on('error', () => {}),
        'data',
      );
      request.socket.resetAndDestroy();
      request.destroy();
      check(response.statusCode === 200, { status: response.statusCode });
    },
  },
  'dropped half-way through the request': {
    share: 5,
    async run(call) {
      const { request, body } = open(call, 'soak_sum', { tag: call.tag, numbers: [1] });
      await new Promise((written) => request.write(body.slice(0, body.length / 2), written));
      request.destroy();
    },
  },
};
