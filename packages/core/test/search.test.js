import { expect } from 'chai';
import fc from 'fast-check';
import { innerCall } from '../dist/serve/search/call-tool.js';
import { createSearchTool } from '../dist/serve/search/search-tools.js';

function searchOver(descriptions, shows = () => true) {
  const tools = Object.entries(descriptions).map(([name, description]) => {
    const definition = { name, description, inputSchema: { type: 'object', properties: {} } };
    return [name, { name, definition: () => definition }];
  });
  const tool = createSearchTool({ tools: new Map(tools) }, { shows });
  return async (query) =>
    (await tool.accept({ query }).run({}, 'modern')).structuredContent.tools.map(({ name }) => name);
}

describe('searching tools', () => {
  const filler = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`counter_${n}`, `Reads the counter ${n}.`]));
  const search = searchOver({
    ...filler,
    order_refund: 'Gives a customer their money back.',
    parseHTTPHeaders: '',
    category_list: 'Lists the categories.',
    parcel_send: 'Ships a parcel.',
    repo_sync: 'Pulls from GitHub.',
    zh_refund: '为客户的订单办理退款。',
    zh_stock: '查询商品SKU库存',
    ja: '注文をキャンセルします',
    ko: '주문을 취소합니다',
    th: 'ยกเลิกคำสั่งซื้อ',
    ru: 'Возвращает счёт клиента',
    fr: 'Crée une réservation',
    hi: 'किताब खोजें',
    ar: 'إلغاء الطَّلَب',
  });
  const best = {
    'how do I give the money back?': 'order_refund',
    refundOrder: 'order_refund',
    REFUNDS: 'order_refund',
    refnd: 'order_refund',
    custom: 'order_refund',
    'http header': 'parseHTTPHeaders',
    category: 'category_list',
    shipping: 'parcel_send',
    github: 'repo_sync',
    'read counter 217': 'counter_217',
    counter_21: 'counter_21',
    我想退款: 'zh_refund',
    库存: 'zh_stock',
    ｓｋｕ: 'zh_stock',
    キャンセル: 'ja',
    취소: 'ko',
    คำสั่งซื้อ: 'th',
    СЧЕТ: 'ru',
    reservation: 'fr',
    किताब: 'hi',
    الطلب: 'ar',
  };
  for (const [query, name] of Object.entries(best)) {
    it(`puts ${name} first for "${query}"`, async () => expect((await search(query))[0]).to.equal(name));
  }

  it('returns ten at most, and none where nothing matches', async () => {
    expect(await search('counter')).to.have.length(10);
    expect(await search('xylophone')).to.deep.equal([]);
  });

  it('fills the ten from what the caller may see', async () => {
    const found = await searchOver(filler, async ({ name }) => /_29\d$/.test(name))('counter');
    expect(found).to.have.members(Array.from({ length: 10 }, (_, n) => `counter_29${n}`));
  });

  it('finds a tool by its own description, in any characters', async () => {
    const texts = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => /\p{L}/u.test(text));
    const property = async (text) => void expect(await searchOver({ it: text })(text)).to.deep.equal(['it']);
    await fc.assert(fc.asyncProperty(texts, property), { seed: 3, numRuns: 200 });
  });

  it('refuses a query that is blank, long or no string', async () => {
    for (const query of [' ', 'a'.repeat(1001), 5, undefined]) {
      expect(await search(query).catch((error) => error.message)).to.match(/^query: must be a string/);
    }
  });
});

describe('the call inside call_tool', () => {
  it('takes arguments that are missing, null or JSON text', () => {
    for (const given of [undefined, null, '{}'])
      expect(innerCall({ name: 'a', arguments: given }).arguments).to.deep.equal({});
  });

  it('names every fault', () => {
    expect(() => innerCall({ id: 1, arguments: [] })).to.throw(/id: .*\nname: .*\narguments: /);
  });
});
