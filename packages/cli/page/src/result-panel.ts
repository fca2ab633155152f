import { contentOf } from './content.js';
import { badge, button, type Child, h, jsonBlock, present, textOf } from './dom.js';
import type { PageMessage, PageRequest } from './model.js';
import { ask, type Question } from './questions.js';
import { send } from './requests.js';

export interface ResultPanel {
  element: HTMLElement;
  run(request: PageRequest): Promise<void>;
}

function noticeOf({ method, params = {} }: PageMessage, progress: HTMLProgressElement): HTMLElement | undefined {
  if (method === 'notifications/progress' && typeof params.total === 'number') {
    Object.assign(progress, { max: params.total, value: params.progress });
  }
  const text = method === 'notifications/message' ? `${textOf(params.level)}: ${textOf(params.data)}` : params.message;
  return text ? h('code', { class: 'quiet' }, textOf(text)) : undefined;
}

export function createResultPanel(): ResultPanel {
  const header = h('header');
  const body = h('div', { class: 'body' }, h('p', { class: 'quiet' }, 'Nothing has run yet.'));
  const outcome = h('span', { role: 'status' });
  const tools = h('span');
  header.append(h('h3', {}, 'Result'), outcome, tools);
  const head = (state: HTMLElement, ...controls: Child[]): void => {
    outcome.replaceChildren(state);
    tools.replaceChildren(...present(controls));
  };

  function show({ result, error }: PageMessage, ms: number, notices: HTMLElement): void {
    const failed = !result || result.isError === true;
    const readable = result ? contentOf(result) : [h('pre', {}, error?.message)];
    const view = h('div', { class: failed ? 'stack failed' : 'stack' }, ...readable);
    const raw = button('Raw', () => {
      raw.ariaPressed = String(raw.ariaPressed !== 'true');
      body.replaceChildren(notices, raw.ariaPressed === 'true' ? jsonBlock(result ?? error) : view);
    });
    raw.ariaPressed = 'false';
    head(badge(`${failed ? 'Error' : 'OK'} · ${Math.round(ms)} ms`, failed ? 'bad' : 'good'), raw);
    body.replaceChildren(notices, view);
  }

  let running: AbortController | undefined;
  async function run(request: PageRequest): Promise<void> {
    running?.abort();
    const controller = (running = new AbortController());
    const [progress, notices] = [h('progress', { 'aria-label': 'Progress' }), h('div', { class: 'stack' })];
    const cancel = button('Cancel', () => {
      controller.abort();
      head(badge('Cancelled'));
      body.replaceChildren(notices);
    });
    const notify = (message: PageMessage): void => notices.append(...present([noticeOf(message, progress)]));
    for (let params = request.params; ;) {
      head(badge('Running', 'accent'), cancel);
      body.replaceChildren(progress, notices);
      const started = performance.now();
      const response = await send({ ...request, params }, controller.signal, notify).catch((): PageMessage => ({
        error: { message: 'class2mcp dev does not answer. Is it still running?' },
      }));
      if (controller.signal.aborted) return;
      if (response.result?.resultType !== 'input_required') return show(response, performance.now() - started, notices);
      head(badge('Waiting for you', 'warn'), cancel);
      body.replaceChildren(notices);
      const inputResponses: Record<string, unknown> = {};
      for (const [key, question] of Object.entries(response.result.inputRequests ?? {})) {
        inputResponses[key] = await ask(key, question as Question, body);
      }
      params = { ...request.params, inputResponses, requestState: response.result.requestState };
    }
  }
  return { element: h('section', { class: 'card result', 'aria-label': 'Result' }, header, body), run };
}
