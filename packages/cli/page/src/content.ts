import { badge, type Child, h, isObject, jsonBlock, textOf } from './dom.js';

type Block = Record<string, unknown>;

function blocksOf(value: unknown): Block[] {
  return [value].flat().filter(isObject);
}

function textBlock(text: string): HTMLElement {
  try {
    const value: unknown = JSON.parse(text);
    // Only where nothing is lost by parsing, as a large number's digits would be.
    if (typeof value === 'object' && JSON.stringify(value) === text) return jsonBlock(value);
  } catch {
    // Plain text.
  }
  return h('pre', { tabindex: '0' }, text);
}

/** In an `img`, even an SVG runs no script. Anything else is saved, never opened. */
function bytesBlock(base64: string, mimeType: string): HTMLElement {
  if (/^image\/[\w.+-]+$/i.test(mimeType)) {
    return h('img', { src: `data:${mimeType};base64,${base64}`, alt: `The ${mimeType} result` });
  }
  if (/^audio\/[\w.+-]+$/i.test(mimeType))
    return h('audio', { src: `data:${mimeType};base64,${base64}`, controls: true });
  const size = Math.floor((base64.replace(/=+$/, '').length * 3) / 4).toLocaleString('en');
  const href = `data:application/octet-stream;base64,${base64}`;
  return h('a', { href, download: 'result' }, `Save ${size} bytes${mimeType && ` of ${mimeType}`}`);
}

function resourceBlock({ uri, mimeType, text, blob }: Block): HTMLElement {
  const heading = h('code', { class: 'quiet' }, [uri, mimeType].filter(Boolean).map(textOf).join(' · '));
  const body = typeof blob === 'string' ? bytesBlock(blob, textOf(mimeType)) : textBlock(textOf(text));
  return h('div', { class: 'stack' }, heading, body);
}

function contentBlock(block: Block): HTMLElement {
  if (block.type === 'text') return textBlock(textOf(block.text));
  if (block.type === 'image' || block.type === 'audio') return bytesBlock(textOf(block.data), textOf(block.mimeType));
  return block.type === 'resource' && isObject(block.resource) ? resourceBlock(block.resource) : jsonBlock(block);
}

/** The result of a tool, a resource or a prompt, as a person reads it. */
export function contentOf({ content, structuredContent, contents, messages }: Block): Child[] {
  const copy = JSON.stringify(structuredContent);
  const shown = [
    structuredContent !== undefined && jsonBlock(structuredContent),
    ...blocksOf(content)
      .filter(({ text }) => copy === undefined || text !== copy)
      .map(contentBlock),
    ...blocksOf(contents).map(resourceBlock),
    ...blocksOf(messages).map((message) =>
      h(
        'div',
        { class: 'stack' },
        badge(textOf(message.role), 'accent'),
        ...blocksOf(message.content).map(contentBlock),
      ),
    ),
  ];
  return shown.some(Boolean) ? shown : [h('p', { class: 'quiet' }, 'The result is empty.')];
}
