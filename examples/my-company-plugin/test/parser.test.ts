import { connect, testParser } from '@class2mcp/core/testing';
import { expect } from 'chai';
import parser from '../src/parser.js';
import { Stock } from './stock.js';

describe('the my-company parser', () => {
  it('exposes a marked method, and describes a SKU at any depth', async () => {
    const { level, reorder } = await testParser(parser, Stock);
    expect(level).to.include({ exposed: true, description: 'Counts a product.' });
    expect(reorder.exposed).to.equal(undefined);
    expect(reorder.parameters['lines[].sku'].schema).to.deep.equal({ pattern: '^MC-\\d+$' });
  });

  it('has its pattern enforced on a call', async () => {
    const client = await connect({ services: [Stock] });
    const call = (sku: string) => client.callTool({ name: 'stock_level', arguments: { sku } });
    expect((await call('MC-1')).content).to.deep.equal([{ type: 'text', text: '7 of MC-1' }]);
    expect((await call('XX-1')).isError).to.equal(true);
    await client.close();
  });
});
