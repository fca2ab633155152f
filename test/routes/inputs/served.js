// Serves a fixture over stdio while its application listens, and compares the two ways in.
import { expect } from 'chai';
import fc from 'fast-check';
import { text } from '../../support/clients.js';
import { until } from '../../support/lifetime.js';
import { command, project } from '../../support/project.js';
import { filesOf, valueOf } from '../applications.js';
import { valuesOf } from './values.js';

const here = import.meta.dirname;

export const projectOf = (name, more) =>
  project(
    { ...filesOf(`${here}/fixtures/shared`), ...filesOf(`${here}/fixtures/${name}`), ...more },
    { under: here, manifest: { type: 'commonjs' }, compilerOptions: { useDefineForClassFields: false } },
  );

export async function serve(app, variables = {}) {
  const setting = `data:text/javascript,${encodeURIComponent(`Object.assign(process.env, ${JSON.stringify(variables)})`)}`;
  const session = await app.stdio(['--import', setting, command, 'serve', 'src']);
  const origin = await until(() => /REST at (\S+)\./.exec(session.stderr())?.[1], session.stderr);
  return {
    ...session,
    origin,
    schema: (tool) => session.tools[tool].inputSchema,
    value: async (...call) => valueOf(await session.call(...call)),
    async refusal(...call) {
      const result = await session.call(...call);
      expect(result.isError, text(result)).to.equal(true);
      return text(result);
    },
  };
}

const given = (values) => Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
const pairs = (values) => given(values).flatMap(([key, value]) => [value].flat().map((item) => [key, item]));

export const path = (parts, ...values) =>
  String.raw(parts, ...values.map((value) => encodeURIComponent(value).replaceAll('-', '%2D')));
export const query = (values) => `?${new URLSearchParams(pairs(values)).toString()}`;
export const json = (body, method = 'POST') => ({
  method,
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});
export const form = (values) => ({ method: 'POST', body: new URLSearchParams(pairs(values)) });

/** Each field is a part with no name of a file, since `FormData` would rewrite the line ends of a text. */
export function multipart(values) {
  const parts = pairs(values).flatMap(([key, value]) => [
    `--edge\r\nContent-Disposition: form-data; name="${key}"`,
    value.name ? `; filename="${value.name}"\r\nContent-Type: ${value.mimeType}\r\n\r\n` : '\r\n\r\n',
    value.name ? Buffer.from(value.base64, 'base64') : value,
    '\r\n',
  ]);
  const body = Buffer.concat([...parts, '--edge--\r\n'].map((part) => Buffer.from(part)));
  return { method: 'POST', headers: { 'content-type': 'multipart/form-data; boundary=edge' }, body };
}

async function overRest({ origin }, [address, options]) {
  // routing-controllers destroys a connection just after it has answered an error, so none is used twice.
  const response = await fetch(origin + address, { ...options, headers: { ...options?.headers, connection: 'close' } });
  return { ok: response.ok, body: await response.text(), count: Number(response.headers.get('x-count')) };
}

/**
 * For values from the tool's schema, its handler receives what it does over REST, or nothing is sent. `request` gives
 * the REST request for a call's arguments. `refuses` says which of those the tool may refuse though REST answers them,
 * because REST would change them. With `validated`, arguments that break the schema are tried too.
 */
export async function expectSameAsRest(served, tool, { request, refuses = () => false, validated = false, echoes }) {
  const schema = served.schema(tool);
  let { count } = await overRest(served, ['/']);
  let answered = 0;
  const holds = async (args) => {
    const result = await served.call(tool, args);
    if (result.isError && refuses(args)) {
      const before = count;
      ({ count } = await overRest(served, ['/']));
      return void expect(count - before, `it was sent: ${text(result)}`).to.equal(1);
    }
    const rest = await overRest(served, request(args));
    count = rest.count;
    expect(!result.isError, `tool: ${text(result)}\nREST: ${rest.body}`).to.equal(rest.ok);
    if (!rest.ok) return;
    answered++;
    expect(result.structuredContent).to.deep.equal(JSON.parse(rest.body));
    if (echoes) expect(result.structuredContent).to.deep.equal(args);
  };
  const values = validated ? fc.oneof(valuesOf(schema), valuesOf(schema, true)) : valuesOf(schema);
  await fc.assert(fc.asyncProperty(values, holds), { seed: 16, numRuns: 30 });
  expect(answered, 'calls that were answered').to.be.above(2);
}

/** What a path variable cannot be. */
export const isNoSegment = (value) => value === undefined || value === '' || /(?:^|[/\\])\.\.?(?:[/\\]|$)/.test(value);
export const isNoHeader = (value = '') => !/^(?! )[ -~]*(?<! )$/.test(value);
