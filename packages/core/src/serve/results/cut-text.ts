import type { ContentBlock } from '@modelcontextprotocol/server';

const isLowSurrogate = (code: number): boolean => code >= 0xdc00 && code <= 0xdfff;

/** The longest start of `text` that fits: up to the end of a line if there is one, and never half a character. */
export function headOf(text: string, room: number, sizeOf: (text: string) => number = (each) => each.length): string {
  let head = text.slice(0, room);
  for (let size; head.length > 1 && (size = sizeOf(head)) > room;) {
    head = head.slice(0, Math.max(1, Math.floor((head.length * room) / size)));
  }
  if (head.length === text.length) return text;
  const lineEnd = head.lastIndexOf('\n') + 1;
  if (lineEnd > 0) return head.slice(0, lineEnd);
  if (!isLowSurrogate(text.charCodeAt(head.length))) return head;
  return text.slice(0, head.length > 1 ? head.length - 1 : 2);
}

/** The text that a model reads of a block. A `ui://` resource is a view, which a client shows only if it is whole. */
function textOf(block: ContentBlock): string | undefined {
  if (block.type !== 'resource') return block.type === 'text' ? block.text : undefined;
  return 'text' in block.resource && !block.resource.uri.startsWith('ui://') ? block.resource.text : undefined;
}

const withText = (block: ContentBlock, text: string): ContentBlock =>
  (block.type === 'resource'
    ? { ...block, resource: { ...block.resource, text } }
    : { ...block, text }) as ContentBlock;

export const lengthOf = (blocks: ContentBlock[]): number =>
  blocks.reduce((sum, block) => sum + (textOf(block)?.length ?? 0), 0);

/** The blocks in order, in groups with at most `room` characters of text. */
export function cutBlocks(blocks: ContentBlock[], room: number): ContentBlock[][] {
  const groups: ContentBlock[][] = [[]];
  let used = 0;
  for (const block of blocks) {
    let rest = textOf(block);
    if (rest === undefined) {
      groups.at(-1)!.push(block);
      continue;
    }
    do {
      const text = headOf(rest, room);
      if (used > 0 && used + text.length > room) {
        groups.push([]);
        used = 0;
      }
      groups.at(-1)!.push(withText(block, text));
      used += text.length;
      rest = rest.slice(text.length);
    } while (rest);
  }
  return groups;
}
