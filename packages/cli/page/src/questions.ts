import { button, h, isObject, jsonBlock, textOf } from './dom.js';
import { formOf } from './form.js';
import { type Editor, jsonEditor, textEditor } from './inputs.js';
import type { Schema } from './model.js';

export interface Question {
  method: string;
  params?: Record<string, unknown>;
}

interface Wording {
  message: string;
  editor?: Editor;
  detail?: HTMLElement;
  answer(given: unknown): unknown;
}

function wordingOf(key: string, { method, params = {} }: Question): Wording {
  if (method === 'sampling/createMessage') {
    return {
      message: 'The method asks the model. Answer in its place.',
      detail: jsonBlock(params),
      editor: textEditor({}, "The model's answer", undefined),
      answer: (text = '') => ({ role: 'assistant', model: 'class2mcp-dev', content: { type: 'text', text } }),
    };
  }
  if (method === 'roots/list') {
    return {
      message: "The method asks for the client's roots.",
      editor: jsonEditor('Roots', undefined, '[{ "uri": "file:///project" }]'),
      answer: (roots = []) => ({ roots }),
    };
  }
  const schema: Schema = isObject(params.requestedSchema) ? params.requestedSchema : {};
  const yesOrNo = key === 'confirm' && Object.keys(schema.properties ?? {}).join() === 'confirm';
  return {
    message: textOf(params.message),
    editor: yesOrNo ? undefined : formOf(schema, undefined),
    answer: (content = { confirm: true }) => ({ action: 'accept', content }),
  };
}

/** Puts one of the server's questions to the person, and resolves to the answer as a client would send it. */
export function ask(key: string, question: Question, within: HTMLElement): Promise<unknown> {
  const wording = wordingOf(key, question);
  return new Promise((resolve) => {
    const finish = (answer: unknown): void => {
      form.remove();
      resolve(answer);
    };
    const onsubmit = (event: Event): void => {
      event.preventDefault();
      finish(wording.answer(wording.editor?.read()));
    };
    const actions = h(
      'div',
      { class: 'actions' },
      h('button', { class: 'primary' }, wording.editor ? 'Answer' : 'Confirm'),
      question.method === 'elicitation/create' && button('Decline', () => finish({ action: 'decline' })),
    );
    const parts = [h('p', {}, wording.message), wording.detail, wording.editor?.element, actions];
    const form = h('form', { class: 'question fields', tabindex: '-1', onsubmit }, ...parts);
    within.append(form);
    // Not the button: a second press of Enter must not confirm what nobody has read.
    (form.querySelector<HTMLElement>('input, select, textarea') ?? form).focus();
  });
}
