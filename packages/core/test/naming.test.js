import { expect } from 'chai';
import fc from 'fast-check';
import { defaultName, nameInWords } from '../dist/describe/entries/naming.js';

describe('a default name', () => {
  it('is the class and the method in snake case, with an acronym as one word', () => {
    const named = {
      'OrderService.findAll': 'order_find_all',
      'HTTPProxyController.listURLs': 'http_proxy_list_urls',
      'Users.getIDsByAPIKey': 'users_get_ids_by_api_key',
      'S3Service.putV2': 's3_put_v2',
      'Service.isAUser': 'service_is_a_user',
    };
    for (const [label, name] of Object.entries(named)) expect(defaultName(...label.split('.'), {})).to.equal(name);
  });

  it('follows prefix and naming', () => {
    expect(defaultName('Library', 'findAll', { prefix: 'books' })).to.equal('books_find_all');
    expect(defaultName('Library', 'findAll', { naming: 'method' })).to.equal('findAll');
  });

  it('is one that every client takes, whatever the identifiers', () => {
    const identifier = fc.string({ unit: fc.constantFrom(...'aB9_$é订'), minLength: 1, maxLength: 90, size: 'max' });
    const naming = fc.constantFrom('method', 'class_method');
    const isPortable = (owner, method, style) =>
      /^[A-Za-z_][\w-]{0,63}$/.test(defaultName(owner, method, { naming: style }));
    fc.assert(fc.property(identifier, identifier, naming, isPortable), { seed: 1, numRuns: 500 });
  });

  it('stays distinct where it is cut, or loses letters', () => {
    const long = 'a'.repeat(70);
    const names = [`${long}x`, `${long}y`, '查找', '删除'].map((method) => defaultName('A', method, {}));
    expect(new Set(names).size).to.equal(4);
  });

  it('has a description in words', () => expect(nameInWords('countAllNotes')).to.equal('Count all notes'));
});
