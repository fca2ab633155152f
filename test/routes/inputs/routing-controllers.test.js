import { expect } from 'chai';
import {
  expectSameAsRest,
  form,
  isNoHeader,
  isNoSegment,
  json,
  multipart,
  path,
  projectOf,
  query,
  serve,
} from './served.js';

const ROWS = {
  shop_adopt: {
    request: ({ pen, ...pet }) => [path`/shop/pets/${pen}`, json(pet)],
    refuses: ({ pen }) => isNoSegment(pen),
    validated: true,
    echoes: true,
  },
  shop_span: {
    request: ({ from, to }) => [path`/shop/span/${from}-${to}`],
    refuses: ({ from, to }) => isNoSegment(from) || isNoSegment(to),
    echoes: true,
  },
  shop_find: {
    request: ({ where, tags }) => [`/shop/find${query({ where: where && JSON.stringify(where), tags })}`],
    echoes: true,
  },
  shop_filter: {
    request: ({ filter }) => [
      `/shop/filter${query(Object.fromEntries(Object.entries(filter).map(([key, value]) => [`filter[${key}]`, value])))}`,
    ],
    refuses: ({ filter }) => Object.keys(filter).some((key) => /^\d*$|[[\]]/.test(key)),
    echoes: true,
  },
  shop_traced: {
    request: (headers) => ['/shop/traced', { headers }],
    refuses: (headers) => isNoHeader(headers['x-trace']),
    echoes: true,
  },
  shop_logo: { request: (values) => ['/shop/logo', multipart(values)], echoes: true },
  shop_pages: { request: (values) => ['/shop/pages', multipart(values)], echoes: true },
  forms_send: { request: ({ to, copies }) => ['/forms/send', form({ to, 'copies[]': copies })], echoes: true },
  forms_text: { request: ({ text }) => ['/forms/text', { method: 'POST', body: text }] },
};

describe('the inputs of routing-controllers routes', () => {
  let served;
  before(async () => (served = await serve(projectOf('routing-controllers'))));

  for (const [tool, row] of Object.entries(ROWS))
    it(`gives ${tool} what REST does`, () => expectSameAsRest(served, tool, row));

  it('requires only what the validators demand', () =>
    expect(served.schema('shop_adopt').required).to.deep.equal(['pen', 'name']));
  it('offers a body that is typed on the request', () =>
    expect(served.schema('shop_draw').required).to.deep.equal(['title']));
});
