import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'chai';
import { text } from '../support/clients.js';
import { project, root } from '../support/project.js';

const example = (name) => join(root, 'examples', name);

function filesIn(folder) {
  const skipped = ['node_modules', 'tmp', 'dist', 'generated'];
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !skipped.includes(name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name)) : [join(folder, entry.name)]));
}

export const filesOf = (folder) =>
  Object.fromEntries(filesIn(folder).map((file) => [relative(folder, file), readFileSync(file)]));

/** A CommonJS project with the packages of one example. */
export const projectOn = (name, files) => project(files, { under: example(name), manifest: { type: 'commonjs' } });

/** A copy of an example, to build in. */
export const copyOf = (name) => projectOn(name, filesOf(example(name)));

export const fixture = (name) => filesOf(join(import.meta.dirname, 'fixtures', name));

export const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});

/** Starts `node` with one more environment variable. */
export function listenWith(app, variables, ...args) {
  const setting = `Object.assign(process.env, ${JSON.stringify({ PORT: '0', ...variables })})`;
  return app.listen('--import', `data:text/javascript,${encodeURIComponent(setting)}`, ...args);
}

/** A list or a primitive is `structuredContent` too, and a string is text. */
export const valueOf = (result) => {
  expect(result.isError, text(result)).not.to.equal(true);
  return result.structuredContent ?? text(result);
};

/** Sends a REST request and the call that stands for it, and asserts that the answers are the same. Gives the status. */
export async function expectSameAnswer({ session, origin, token }, [tool, args, request, body]) {
  const [method, path] = request.split(' ');
  const headers = { ...bearer(token), ...(body && { 'content-type': 'application/json' }) };
  const response = await fetch(new URL(path, origin), { method, headers, body: body && JSON.stringify(body) });
  const [rest, result] = [await response.text(), await session.call(tool, args)];
  if (!response.ok) {
    expect(result.isError, request).to.equal(true);
    expect(text(result), request).to.equal(`HTTP ${response.status} ${response.statusText}: ${rest}`);
  } else if (rest) expect(valueOf(result), request).to.deep.equal(JSON.parse(rest));
  else expect(result.isError, request).not.to.equal(true);
  return response.status;
}
