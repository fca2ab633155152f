import { expect } from 'chai';
import { createPathFiller } from '../../dist/call/routes/fill-path.js';
import { findClashes } from '../../dist/call/routes/mounted-route.js';

const route = (path, more) => ({ verb: 'GET', path, label: path, ...more });

function fill(path, values, ...others) {
  const given = new Map(Object.entries(values).map(([argument, value]) => [argument, { argument, value }]));
  return createPathFiller(route(path), others, { proxied: false, matchesRaw: true })(given);
}

describe("a route's path", () => {
  it('is filled in the syntax of each router', () => {
    for (const [path, values, filled] of [
      ['/a/:id?', {}, '/a'],
      ['/a{/:id}', { id: 0 }, '/a/0'],
      ['/a/:name{.:type}', { name: 'x' }, '/a/x'],
      ['/a/:from-:to', { from: 1, to: false }, '/a/1-false'],
      ['/a/:id(^\\d+$)/b', { id: 12 }, '/a/12/b'],
      ['/a/:mail([^/]+@[^/]+)', { mail: 'a@b' }, '/a/a@b'],
      ['/a/*rest', { rest: ['b', 'c d'] }, '/a/b/c%20d'],
      ['/a/(.*)', { path: 'b/c' }, '/a/b/c'],
      ['/a/:rest*', { rest: 'b/?' }, '/a/b/%3F'],
      ['/a/:id\\:run', { id: 1 }, '/a/1:run'],
      ['/a::b/é/:"a b"', { 'a b': 1 }, '/a:b/%C3%A9/1'],
    ]) {
      expect(fill(path, values), path).to.equal(filled);
    }
  });
  it('is refused where a value, or the lack of one, makes another route', () => {
    for (const [path, values, other] of [
      ['/a/:id?', {}, route('/a')],
      ['/a/:name', { name: 7 }, route('/a/:id(\\d+)')],
      ['/a/*rest', { rest: 'b' }, route('/a/:id')],
      ['/:a/b', { a: 'admin' }, route('/admin/:c', { verb: 'ALL' })],
      ['/a/:id', { id: 'b.csv' }, route('/a/:id.csv/')],
    ]) {
      expect(() => fill(path, values, other), path).to.throw(/another route/);
    }
  });
  it('is not refused for another verb, or a route that takes any value', () => {
    const others = [route('/a/b', { verb: 'POST' }), route('/*'), route('/:x/:y')];
    expect(fill('/a/:id', { id: 'b' }, ...others)).to.equal('/a/b');
  });
  it('clashes only with the same shape, verb, host and version', () => {
    const clashes = (other) => findClashes([route('/a/:id', { versions: ['1', '2'] }), other]).length;
    expect(clashes(route('/A/:name/', { versions: ['2'] }))).to.equal(1);
    for (const more of [{ versions: ['3'] }, { verb: 'PUT' }, { host: ':shop.example.com' }, { path: '/a/b' }]) {
      expect(clashes(route('/a/:id', { versions: ['1'], ...more }))).to.equal(0);
    }
  });
});
