import type { VNode } from 'preact';
import { isObject, parse, textOf } from './json.js';
import { Badge, JsonBlock } from './parts.js';

type Block = Record<string, unknown>;

const blocksOf = (value: unknown): Block[] => [value].flat().filter(isObject);

function textBlock(text: string): VNode {
  const { value } = parse(text);
  // Only where nothing is lost by parsing, as a large number's digits would be.
  const isJson = typeof value === 'object' && JSON.stringify(value) === text;
  return isJson ? <JsonBlock value={value} /> : <pre tabIndex={0}>{text}</pre>;
}

/** In an `img`, even an SVG runs no script. Anything else is saved, never opened. */
function bytesBlock(base64: string, mimeType: string): VNode {
  const src = `data:${mimeType};base64,${base64}`;
  if (/^image\/[\w.+-]+$/i.test(mimeType)) return <img src={src} alt={`The ${mimeType} result`} />;
  if (/^audio\/[\w.+-]+$/i.test(mimeType)) return <audio src={src} controls />;
  const size = Math.floor((base64.replace(/=+$/, '').length * 3) / 4).toLocaleString('en');
  return (
    <a href={`data:application/octet-stream;base64,${base64}`} download="result">
      Save {size} bytes{mimeType && ` of ${mimeType}`}
    </a>
  );
}

function resourceBlock({ uri, mimeType, text, blob }: Block): VNode {
  return (
    <div class="stack">
      <code class="quiet">{[uri, mimeType].filter(Boolean).map(textOf).join(' · ')}</code>
      {typeof blob === 'string' ? bytesBlock(blob, textOf(mimeType)) : textBlock(textOf(text))}
    </div>
  );
}

function contentBlock(block: Block): VNode {
  if (block.type === 'text') return textBlock(textOf(block.text));
  if (block.type === 'image' || block.type === 'audio') return bytesBlock(textOf(block.data), textOf(block.mimeType));
  return block.type === 'resource' && isObject(block.resource) ? (
    resourceBlock(block.resource)
  ) : (
    <JsonBlock value={block} />
  );
}

/** The result of a tool, a resource or a prompt, as a person reads it. */
export function contentOf({ content, structuredContent, contents, messages }: Block): VNode[] {
  const copy = JSON.stringify(structuredContent);
  const shown = [
    ...(copy === undefined ? [] : [<JsonBlock value={structuredContent} />]),
    ...blocksOf(content)
      .filter(({ text }) => copy === undefined || text !== copy)
      .map(contentBlock),
    ...blocksOf(contents).map(resourceBlock),
    ...blocksOf(messages).map((message) => (
      <div class="stack">
        <Badge tone="accent">{textOf(message.role)}</Badge>
        {blocksOf(message.content).map(contentBlock)}
      </div>
    )),
  ];
  return shown.length > 0 ? shown : [<p class="quiet">The result is empty.</p>];
}
