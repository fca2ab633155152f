import { button, h } from './dom.js';
import { formOf } from './form.js';
import { type Editor, jsonEditor } from './inputs.js';
import type { PageRequest, ShownEntry } from './model.js';
import { headersOf, requestOf } from './requests.js';

export interface ArgumentPanel {
  element: HTMLFormElement;
  read(): unknown;
}

const VERBS = { tool: 'Call', resource: 'Read', prompt: 'Get' };

// One for all entries, and kept only in memory, since it holds credentials.
const headerText = h('textarea', {
  class: 'json',
  'aria-label': 'Headers',
  placeholder: 'Authorization: Bearer …',
  spellcheck: 'false',
});
const headerBox = h(
  'details',
  { class: 'headers' },
  h('summary', {}, 'Headers'),
  headerText,
  h('p', { class: 'quiet' }, 'With none, you have every scope. With any, you are an HTTP caller like any other.'),
);

export function createArgumentPanel(
  entry: ShownEntry,
  initial: unknown,
  run: (request: PageRequest) => void,
): ArgumentPanel {
  const asForm = (value: unknown): Editor => {
    const form = formOf(entry.input, value);
    if (!form.element.firstChild) form.element.append(h('p', { class: 'quiet' }, 'It has no named arguments.'));
    return form;
  };
  let editor = asForm(initial);
  const toggle = button('JSON', () => {
    if (!element.reportValidity()) return;
    toggle.ariaPressed = String(toggle.ariaPressed !== 'true');
    const next = toggle.ariaPressed === 'true' ? jsonEditor('Arguments as JSON', editor.read()) : asForm(editor.read());
    editor.element.replaceWith(next.element);
    editor = next;
  });
  toggle.ariaPressed = 'false';
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    run(requestOf(entry, editor.read() ?? {}, headersOf(headerText.value)));
  };
  const actions = h(
    'div',
    { class: 'actions' },
    h('button', { class: 'primary' }, VERBS[entry.kind]),
    h('kbd', {}, `${navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl'} + Enter`),
  );
  const element = h(
    'form',
    { class: 'card', id: 'arguments', 'aria-label': 'Arguments', onsubmit },
    h('header', {}, h('h3', {}, 'Arguments'), toggle),
    h('div', { class: 'body' }, editor.element, actions, headerBox),
  );
  return { element, read: () => editor.read() };
}
