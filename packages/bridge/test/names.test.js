import { expect } from 'chai';
import fc from 'fast-check';
import { NameTable } from '../dist/functions/names.js';

const UUID = '3f2a9c1e-0000-4000-8000-000000000001';
const TWIN = UUID.replace(/1$/, '2').replaceAll('-', '');

function tableOf(...ids) {
  const table = new NameTable();
  table.admit(ids);
  return table;
}

describe('function names', () => {
  it('shorten a UUID, and hash only what had to change', () => {
    const table = tableOf(UUID, 'files');
    expect(table.nameOf(UUID, 'get_weather')).to.equal('mcp__3f2a9c1e__get_weather');
    expect(table.nameOf('files', 'doc.get')).to.match(/^mcp__files__doc_get_[\da-f]{8}$/);
    expect(table.nameOf('files', 'doc_get')).to.equal('mcp__files__doc_get');
  });

  it('hash all ids that came together and shorten alike, but only the newcomer later', () => {
    const together = tableOf(UUID, TWIN);
    const later = tableOf(UUID);
    later.admit([TWIN]);
    expect(together.nameOf(UUID, 'a')).to.match(/^mcp__3f2a9c1e__a_[\da-f]{8}$/);
    expect([later.nameOf(TWIN, 'a'), later.nameOf(UUID, 'a')]).to.eql([together.nameOf(TWIN, 'a'), 'mcp__3f2a9c1e__a']);
  });

  it('keep the tool readable beside a long id', () => {
    const id = 'server-'.repeat(12);
    expect(tableOf(id).nameOf(id, 'get_weather')).to.contain('__get_weather_');
  });

  it("are not given to a tool that takes another's hashed name for its own", () => {
    const table = tableOf('a');
    const name = table.nameOf('a', 'x.y');
    expect(table.nameOf('a', name.slice('mcp__a__'.length))).not.to.equal(name);
    expect(table.route(name)).to.eql({ serviceName: 'a', toolName: 'x.y' });
  });

  it('are valid, lead home, and do not depend on which server answered first', () => {
    const piece = fc.constantFrom('a', 'b', '_', '__', '.', '-', '7', 'é', '😀', 'x'.repeat(40), UUID, TWIN);
    const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''));
    const property = fc.property(fc.uniqueArray(word, { maxLength: 6 }), fc.uniqueArray(word), (ids, tools) => {
      const routes = ids.flatMap((serviceName) => tools.map((toolName) => ({ serviceName, toolName })));
      const [forward, backward] = [tableOf(...ids), tableOf(...ids.toReversed())];
      const namesIn = (table, order) => order.map(({ serviceName, toolName }) => table.nameOf(serviceName, toolName));
      const names = namesIn(forward, routes);
      for (const name of names) expect(name).to.match(/^[A-Za-z_][\w-]{0,63}$/);
      expect(names.map((name) => forward.route(name))).to.eql(routes);
      expect(namesIn(backward, routes.toReversed()).toReversed()).to.eql(names);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});
