import { h, textOf } from './dom.js';
import type { Schema } from './model.js';

/** A control for one value. `read` gives `undefined` for a value that is left out. */
export interface Editor {
  element: HTMLElement;
  read(this: void): unknown;
}

const FORMAT_EXAMPLES: Record<string, string> = {
  'date-time': '2030-01-31T09:00:00Z',
  date: '2030-01-31',
  email: 'name@example.com',
  uri: 'https://example.com',
};

function placeholderOf(schema: Schema): string {
  if ('default' in schema) return `${textOf(schema.default)} (default)`;
  const example: unknown = Array.isArray(schema.examples) ? schema.examples[0] : FORMAT_EXAMPLES[textOf(schema.format)];
  return example === undefined ? '' : `e.g. ${textOf(example)}`;
}

function submitOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  event.preventDefault();
  (event.target as HTMLTextAreaElement).form?.requestSubmit();
}

function fileChooser(target: HTMLTextAreaElement, label: string): HTMLElement {
  const chooser = h('input', { type: 'file', 'aria-label': `A file for ${label}` });
  chooser.addEventListener('change', () => {
    const reader = new FileReader();
    reader.addEventListener('load', () => (target.value = (reader.result as string).split(',').at(-1)!));
    if (chooser.files?.[0]) reader.readAsDataURL(chooser.files[0]);
  });
  return chooser;
}

export function textEditor(schema: Schema, label: string, initial: unknown): Editor {
  const attributes = { rows: '1', spellcheck: 'false', placeholder: placeholderOf(schema), onkeydown: submitOnEnter };
  const input = h('textarea', { ...attributes, 'aria-label': label }, textOf(initial));
  const element = schema.contentEncoding === 'base64' ? h('div', {}, input, fileChooser(input, label)) : input;
  return { element, read: () => input.value || undefined };
}

// It has no `min` or `max`: seeing the server refuse a value is part of trying a tool.
export function numberEditor(schema: Schema, label: string, initial: unknown): Editor {
  const attributes = { type: 'number', step: 'any', placeholder: placeholderOf(schema), value: textOf(initial) };
  const input = h('input', { ...attributes, 'aria-label': label });
  return { element: input, read: () => (input.value === '' ? undefined : input.valueAsNumber) };
}

export function choiceEditor(values: unknown[], schema: Schema, label: string, initial: unknown): Editor {
  const options = values.map((value) =>
    h('option', { selected: JSON.stringify(value) === JSON.stringify(initial) }, textOf(value)),
  );
  const unset = h('option', {}, 'default' in schema ? placeholderOf(schema) : '—');
  const select = h('select', { 'aria-label': label }, unset, ...options);
  return { element: select, read: () => values[select.selectedIndex - 1] };
}

export function jsonEditor(label: string, initial: unknown, placeholder = 'JSON'): Editor {
  const text = JSON.stringify(initial, null, 2);
  const input = h('textarea', { class: 'json', spellcheck: 'false', placeholder, 'aria-label': label }, text);
  const read = (): unknown => {
    input.setCustomValidity('');
    try {
      return input.value.trim() ? JSON.parse(input.value) : undefined;
    } catch (error) {
      input.setCustomValidity(`This is not JSON. ${(error as Error).message}`);
      return undefined;
    }
  };
  input.addEventListener('input', read);
  return { element: input, read };
}
