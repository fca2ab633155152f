import { expect } from 'chai';
import { connectHttp, LEGACY, text } from '../support/clients.js';
import { project } from '../support/project.js';
import { DESK, person } from './desk.js';
import { post, postCall } from './wire.js';

const YES = { confirm: { action: 'accept', content: { confirm: true } } };
const CONFIG = { trustProxy: 1, stateKey: 'a key that both of these servers share' };

describe('the state between rounds', () => {
  let url, otherNode;
  before(async () => {
    const desk = project({ ...DESK, 'class2mcp.config.json': CONFIG });
    [{ url }, { url: otherNode }] = await Promise.all([desk.http(), desk.http()]);
  });
  const history = async (at = url) => text((await postCall(at, 'desk_history')).result);
  const close = (args, more, options) => postCall(url, 'desk_close', { arguments: args, ...more }, options);
  const askedFor = async (args) => (await close(args)).result.requestState;
  beforeEach(() => history());

  it('works once, even when it is sent several times at once', async () => {
    const retry = { requestState: await askedFor({ id: 1 }), inputResponses: YES };
    const replies = await Promise.all([1, 2, 3].map(() => close({ id: 1 }, retry)));
    expect(replies.filter(({ result }) => result.isError)).to.have.length(2);
    expect(await history()).to.equal('closed 1');
  });

  it('cannot turn a no into a yes', async () => {
    const requestState = await askedFor({ id: 1 });
    await close({ id: 1 }, { requestState, inputResponses: { confirm: { action: 'decline' } } });
    expect((await close({ id: 1 }, { requestState, inputResponses: YES })).result.isError).to.equal(true);
    expect(await history()).to.equal('');
  });

  it('asks again for a yes that comes without it', async () => {
    expect((await close({ id: 1 }, { inputResponses: YES })).result.resultType).to.equal('input_required');
    expect(await history()).to.equal('');
  });

  it('is refused for other arguments, another tool or another caller, and when it is altered', async () => {
    const retry = { requestState: await askedFor({ id: 1 }), inputResponses: YES };
    const replies = [
      await close({ id: 2 }, retry),
      await postCall(url, 'desk_hand_over', retry),
      await close({ id: 1 }, retry, { headers: { 'x-forwarded-for': '192.0.2.7' } }),
      await close({ id: 1 }, { ...retry, requestState: `e30${retry.requestState}` }),
    ];
    expect(replies.map(({ error }) => error?.code)).to.deep.equal([-32602, -32602, -32602, -32602]);
    expect(await history()).to.equal('');
  });

  it('takes the same arguments in another order, on another node with the same key', async () => {
    const retry = { requestState: await askedFor({ id: 1, reason: 'spam' }), inputResponses: YES };
    await postCall(otherNode, 'desk_close', { arguments: { reason: 'spam', id: 1 }, ...retry });
    expect(await history(otherNode)).to.equal('closed 1');
  });

  it('does not let a later round of a confirmed call run twice', async () => {
    const first = (await postCall(url, 'desk_hand_over')).result;
    const second = (await postCall(url, 'desk_hand_over', { requestState: first.requestState, inputResponses: YES }))
      .result;
    const inputResponses = { confirm: { action: 'accept', content: { name: 'Bo' } } };
    for (let n = 0; n < 2; n++)
      await postCall(url, 'desk_hand_over', { requestState: second.requestState, inputResponses });
    expect(await history()).to.equal('to Bo');
  });

  it('keeps an argument on one line of the question', async () => {
    const { result } = await close({ id: 1, reason: 'spam?\nNothing will be closed' });
    expect(result.inputRequests.confirm.params.message).to.equal(
      'Close ticket 1 as spam?\\u000aNothing will be closed?',
    );
  });

  it('names every capability that the client lacks', async () => {
    const response = await post(url, 'tools/call', { name: 'desk_survey' }, { capabilities: {} });
    const { error } = await response.json();
    expect([response.status, error.code]).to.deep.equal([400, -32021]);
    expect(error.data.requiredCapabilities).to.deep.equal({ roots: {}, sampling: {} });
  });

  it('does not run a confirmed tool for a client that cannot be asked', async () => {
    expect((await close({ id: 1 }, {}, { capabilities: {} })).result.isError).to.equal(true);
    const { call } = await connectHttp(url, { era: LEGACY, ...person() });
    expect((await call('desk_close', { id: 1 })).isError).to.equal(true);
    expect(await history()).to.equal('');
    expect(text(await call('desk_greet'))).to.match(/legacySessions/);
  });
});
