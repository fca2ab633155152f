import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { onCleanup } from '../support/lifetime.js';
import { projectAt, root } from '../support/project.js';

describe('the assistant example', () => {
  it("runs a model's calls on a published server and on its own class, and prints the answer", async () => {
    const { dir, node, succeed } = projectAt(join(root, 'examples/assistant'));
    const notes = join(dir, 'notes');
    const calling = (...calls) => ({
      tool_calls: calls.map(([name, args], at) => ({
        id: `${name}-${at}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(args) },
      })),
    });
    // Each step of the scripted model gets the outputs of the calls so far.
    const script = [
      () =>
        calling(
          ['mcp__files__read_text_file', { path: join(notes, 'lease.txt'), head: null, tail: null }],
          ['mcp__files__write_file', { path: join(notes, 'new.txt'), content: '' }],
          ['mcp__own__calendar_days_between', { from: 'February', to: null }],
        ),
      ([lease]) => {
        const [from, to] = lease.match(/[\d-]{10}/g).map((day) => `${day}T00:00:00Z`);
        return calling(['mcp__own__calendar_days_between', { from, to }]);
      },
      (outputs) => ({ content: `${outputs.at(-1)} days.` }),
    ];
    const requests = [];
    const outputsOf = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
    const standIn = createServer(async (request, response) => {
      requests.push(JSON.parse(Buffer.concat(await request.toArray())));
      const message = { role: 'assistant', ...script.shift()(outputsOf(requests.at(-1))) };
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ choices: [{ message }] }));
    }).listen(0, '127.0.0.1');
    onCleanup(() => standIn.close());
    await once(standIn, 'listening');

    await succeed(node('node_modules/typescript/bin/tsc'));
    const OPENAI_BASE_URL = `http://127.0.0.1:${standIn.address().port}`;
    const env = { ...process.env, OPENAI_BASE_URL, OPENAI_API_KEY: 'none', OPENAI_MODEL: 'scripted' };
    const { stdout } = await promisify(execFile)(process.execPath, ['dist/main.js', 'How long?'], { cwd: dir, env });

    expect(stdout).to.equal('195 days.\n');
    const [, written, counted] = outputsOf(requests[1]);
    expect([written, existsSync(join(notes, 'new.txt'))]).to.eql(['No such function.', false]);
    expect(counted).to.match(/from: .*date-time/);
    const own = requests[0].tools.find((tool) => tool.function.name.startsWith('mcp__own__')).function;
    expect(own).to.include({ strict: true, description: 'Counts the days from one date to another.' });
  });
});
