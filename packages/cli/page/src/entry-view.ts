import { type ArgumentPanel, createArgumentPanel } from './argument-panel.js';
import { badge, h, jsonBlock, present, textOf } from './dom.js';
import { keyOf } from './entry-list.js';
import type { FieldOrigin, ShownEntry } from './model.js';
import { problemView } from './problem-view.js';
import { createResultPanel, type ResultPanel } from './result-panel.js';

/** What was typed and what came back outlive a reload, and a visit to another entry. */
const kept = new Map<string, { form: ArgumentPanel; result: ResultPanel }>();
let shown: { key: string; input: string; workbench: HTMLElement } | undefined;

function summaryOf(entry: ShownEntry): HTMLElement {
  const facts = [entry.uri, entry.method, entry.place, `about ${entry.tokens.toLocaleString('en')} tokens`];
  const badges = [badge(entry.kind, 'accent'), ...entry.badges.map(({ text, tone }) => badge(text, tone))];
  return h(
    'section',
    { class: 'summary' },
    h('div', {}, h('h2', {}, entry.name), ...badges),
    entry.title && h('strong', {}, entry.title),
    h('p', { class: 'description' }, entry.description),
    h('p', { class: 'quiet' }, facts.filter(Boolean).join(' · ')),
  );
}

function originRow({ of, field, value, parser, lost }: FieldOrigin): HTMLElement {
  const losers = lost.map((each) =>
    h(
      'div',
      { class: 'lost' },
      badge(each.parser),
      ' ',
      h('s', {}, textOf(each.value)),
      each.ignored && ` (${each.ignored})`,
    ),
  );
  return h(
    'tr',
    {},
    h('th', { scope: 'row' }, of && h('code', {}, `${of} `), h('span', { class: of ? 'quiet' : '' }, field)),
    h('td', {}, textOf(value)),
    h('td', {}, badge(parser, 'accent')),
    h('td', {}, ...losers),
  );
}

function originsOf({ origins }: ShownEntry): HTMLElement {
  const columns = ['Field', 'Value', 'Answered by', 'Lost'].map((text) => h('th', { scope: 'col' }, text));
  return h(
    'section',
    { class: 'card origins' },
    h('header', {}, h('h3', {}, 'Where each field came from')),
    h('table', {}, h('thead', {}, h('tr', {}, ...columns)), h('tbody', {}, ...origins.map(originRow))),
  );
}

function workbenchOf(entry: ShownEntry): HTMLElement {
  const before = kept.get(keyOf(entry));
  const result = before?.result ?? createResultPanel();
  const form = createArgumentPanel(entry, before?.form.read(), (request) => {
    void result.run(request);
    result.element.firstElementChild!.scrollIntoView({ block: 'nearest' });
  });
  kept.set(keyOf(entry), { form, result });
  return h('div', { class: 'workbench' }, form.element, result.element);
}

export function showEntry(main: HTMLElement, entry: ShownEntry): void {
  const [key, input] = [keyOf(entry), JSON.stringify([entry.input, entry.uri])];
  if (shown?.key !== key) main.scrollTop = 0;
  // A form whose schema is unchanged stays in the document, and so keeps the focus and half-typed text.
  if (shown?.key !== key || shown.input !== input || !shown.workbench.isConnected) {
    shown = { key, input, workbench: workbenchOf(entry) };
    main.replaceChildren(shown.workbench);
  }
  for (const child of Array.from(main.children)) if (child !== shown.workbench) child.remove();
  const findings = entry.findings.length > 0 && h('section', { class: 'findings' }, ...entry.findings.map(problemView));
  const definition = h('div', { class: 'body' }, jsonBlock(entry.definition));
  main.prepend(...present([summaryOf(entry), findings]));
  main.append(
    originsOf(entry),
    h('details', { class: 'card' }, h('summary', {}, 'Definition, as a client gets it'), definition),
  );
}
