import { h } from './dom.js';
import type { ShownEntry } from './model.js';

export interface EntryList {
  fill(entries: ShownEntry[]): void;
  mark(entry: ShownEntry | undefined): void;
}

const GROUPS = { tool: 'Tools', resource: 'Resources', prompt: 'Prompts' };

/** The entry's place in the URL, after `#`. */
export function keyOf({ kind, name, uri }: ShownEntry): string {
  return `${kind}/${encodeURIComponent(uri ?? name)}`;
}

function rowOf(entry: ShownEntry): { entry: ShownEntry; link: HTMLAnchorElement; text: string } {
  const { kind, name, title, description, uri, method } = entry;
  const lines = [h('code', {}, name), h('span', {}, description.split('\n', 1)[0])];
  const link = h('a', { href: `#${keyOf(entry)}`, tabindex: '-1' }, ...lines);
  return { entry, link, text: [kind, name, title, description, uri, method].join(' ').toLowerCase() };
}

/** The filter and its list. The list is one stop for Tab; the arrow keys move in it, from the filter too. */
export function createEntryList(
  filter: HTMLInputElement,
  list: HTMLElement,
  open: (key: string) => void,
  enter: () => void,
): EntryList {
  let rows: ReturnType<typeof rowOf>[] = [];
  let links: HTMLAnchorElement[] = [];
  let current: HTMLAnchorElement | undefined;

  function placeTabStop(): void {
    list.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
    (current?.isConnected ? current : links[0])?.setAttribute('tabindex', '0');
  }

  function draw(): void {
    const words = filter.value.toLowerCase().split(/\s+/);
    const matching = rows.filter(({ text }) => words.every((word) => text.includes(word)));
    list.querySelector('[tabindex="0"]')?.setAttribute('tabindex', '-1');
    list.replaceChildren();
    links = [];
    for (const [kind, heading] of Object.entries(GROUPS)) {
      const group = matching.filter(({ entry }) => entry.kind === kind).map(({ link }) => link);
      if (group.length > 0)
        list.append(h('h2', {}, heading, h('span', {}, group.length.toLocaleString('en'))), ...group);
      links = links.concat(group);
    }
    if (links.length === 0 && rows.length > 0) list.append(h('p', { class: 'quiet' }, 'Nothing matches.'));
    placeTabStop();
  }

  function onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const inList = event.target !== filter;
    const at = links.indexOf((inList ? event.target : current) as HTMLAnchorElement);
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Enter: at, ...(inList && { Home: 0, End: links.length - 1 }) };
    const to = moves[event.key as keyof typeof moves];
    const link = to === undefined ? undefined : links[Math.max(0, Math.min(links.length - 1, to))];
    if (!link) return;
    event.preventDefault();
    open(link.hash.slice(1));
    if (event.key === 'Enter') enter();
    else if (inList) link.focus();
  }

  filter.addEventListener('input', draw);
  for (const element of [filter as HTMLElement, list]) element.addEventListener('keydown', onKey);
  return {
    fill(entries) {
      const { scrollTop } = list;
      rows = entries.map(rowOf);
      draw();
      list.scrollTop = scrollTop;
    },
    mark(entry) {
      current?.removeAttribute('aria-current');
      current = rows.find((row) => row.entry === entry)?.link;
      current?.setAttribute('aria-current', 'true');
      current?.scrollIntoView({ block: 'nearest' });
      placeTabStop();
    },
  };
}
