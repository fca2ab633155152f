import { join } from 'node:path';
import { expect } from 'chai';
import { expectSameAsRest, isNoHeader, isNoSegment, json, multipart, path, projectOf, query, serve } from './served.js';

const ROWS = {
  bins_label: {
    request: ({ bin, ...label }) => [path`/bins/labels/${bin}`, json(label)],
    refuses: ({ bin }) => isNoSegment(bin),
    validated: true,
    echoes: true,
  },
  bins_find: { request: (values) => [`/bins/find${query(values)}`], validated: true },
  bins_traced: {
    request: (headers) => ['/bins/traced', { headers }],
    refuses: (headers) => isNoHeader(headers['x-trace']),
    echoes: true,
  },
  bins_text: { request: ({ text }) => ['/bins/text', json(text)], echoes: true },
  bins_photo: { request: (values) => ['/bins/photo', multipart(values)], echoes: true },
  bins_pages: { request: (values) => ['/bins/pages', multipart(values)], echoes: true },
};

describe('the inputs of tsoa routes', () => {
  let served;
  before(async () => {
    const app = projectOf('tsoa');
    await app.succeed(app.node(join(import.meta.dirname, 'node_modules/@tsoa/cli/dist/cli.js'), 'routes'));
    served = await serve(app);
  });

  for (const [tool, row] of Object.entries(ROWS))
    it(`gives ${tool} what REST does`, () => expectSameAsRest(served, tool, row));

  it('reads the tags of a method and of an alias, without their messages', () => {
    expect(served.schema('bins_find').properties.limit).to.deep.equal({ type: 'integer', maximum: 50, default: 20 });
    expect(served.schema('bins_label').properties.copies).to.include({ type: 'integer', minimum: 1 });
  });
});
