export type Child = Node | string | false | undefined;

type Attributes = Record<string, string | boolean | undefined | ((event: never) => void)>;

export function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
}

/** Makes an element. A string becomes a text node, which is why nothing on the page can become markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice('on'.length), value as EventListener);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...present(children));
  return element;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id)!;
}

export function badge(text: string, tone = ''): HTMLElement {
  return h('span', { class: `badge ${tone}` }, text);
}

export function button(text: string, onclick: () => void, label?: string): HTMLButtonElement {
  return h('button', { type: 'button', onclick, 'aria-label': label }, text);
}

export function focusFirst(within: Element): void {
  within.querySelector<HTMLElement>('.body :is(input, select, textarea, button)')?.focus();
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A string as it is, and anything else as JSON. */
export function textOf(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

const MAX_COLOURED = 100_000;

export function jsonBlock(value: unknown): HTMLElement {
  const text = JSON.stringify(value, null, 2);
  const block = h('pre', { tabindex: '0' });
  const pieces = text.length > MAX_COLOURED ? [text] : text.split(/("(?:[^"\\]|\\.)*":?|[\w.+-]+)/);
  pieces.forEach((piece, index) => {
    const kind = piece.endsWith(':') ? 'key' : piece.startsWith('"') ? 'text' : 'word';
    block.append(index % 2 === 0 ? piece : h('span', { class: `json-${kind}` }, piece));
  });
  return block;
}
