import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { focusArguments, restoreCaret } from './focus.js';
import type { ShownEntry } from './model.js';
import { redraw } from './redraw.js';
import { keyOf, workbenchOf } from './workbench.js';

const GROUPS = { tool: 'Tools', resource: 'Resources', prompt: 'Prompts' };

let filter = '';
/** Whether the filter has changed since an entry was opened, so that the first match is the one to open. */
let isNewFilter = false;

function groupsOf(entries: ShownEntry[]): { heading: string; members: ShownEntry[] }[] {
  const words = filter.toLowerCase().split(/\s+/);
  const hasWords = (...texts: unknown[]): boolean => {
    const text = texts.join(' ').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const matching = entries.filter(({ kind, name, title, description, uri, method }) =>
    hasWords(kind, name, title, description, uri, method),
  );
  return Object.entries(GROUPS)
    .map(([kind, heading]) => ({ heading, members: matching.filter((entry) => entry.kind === kind) }))
    .filter(({ members }) => members.length > 0);
}

export function showChosen(): HTMLElement | null {
  redraw();
  const link = document.querySelector<HTMLElement>('#entries [aria-current]');
  link?.scrollIntoView({ block: 'nearest' });
  return link;
}

function open(entry: ShownEntry, how: 'pushState' | 'replaceState'): HTMLElement | null {
  if (location.hash !== `#${keyOf(entry)}`) history[how](null, '', `#${keyOf(entry)}`);
  isNewFilter = false;
  return showChosen();
}

function Link({ entry, isCurrent, isTabStop }: { entry: ShownEntry; isCurrent: boolean; isTabStop: boolean }): VNode {
  const follow = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    open(entry, 'pushState');
    restoreCaret(workbenchOf(entry).draft);
  };
  return useMemo(
    () => (
      <a href={`#${keyOf(entry)}`} tabIndex={isTabStop ? 0 : -1} aria-current={isCurrent || undefined} onClick={follow}>
        <code>{entry.name}</code>
        <span>{entry.description.split('\n', 1)[0]}</span>
      </a>
    ),
    [entry, isCurrent, isTabStop],
  );
}

/** The filter and its list. The list is one stop for Tab; the arrow keys move in it, from the filter too. */
export function EntryList({ entries, chosen }: { entries: ShownEntry[]; chosen: ShownEntry | undefined }): VNode {
  const groups = useMemo(() => groupsOf(entries), [entries, filter]);
  const listed = groups.flatMap(({ members }) => members);

  function onKey(event: KeyboardEvent): void {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    const link = (event.target as Element).closest('a');
    const at = link
      ? listed.findIndex((entry) => `#${keyOf(entry)}` === link.hash)
      : isNewFilter
        ? -1
        : listed.indexOf(chosen!);
    const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Enter: at, ...(link && { Home: 0, End: listed.length - 1 }) };
    const to = moves[event.key as keyof typeof moves];
    const entry = to === undefined ? undefined : listed[Math.max(0, Math.min(listed.length - 1, to))];
    if (!entry) return;
    event.preventDefault();
    const opened = open(entry, 'replaceState');
    if (event.key === 'Enter') focusArguments(workbenchOf(entry).draft);
    else if (link) opened?.focus();
  }

  const type = ({ currentTarget }: Event): void => {
    filter = (currentTarget as HTMLInputElement).value;
    isNewFilter = filter.trim() !== '';
    redraw();
  };
  const rows = useMemo(() => {
    const tabStop = listed.includes(chosen!) ? chosen : listed[0];
    return groups.flatMap(({ heading, members }) => [
      <h2 key={heading}>
        {heading}
        <span>{members.length.toLocaleString('en')}</span>
      </h2>,
      ...members.map((entry) => (
        <Link key={keyOf(entry)} entry={entry} isCurrent={entry === chosen} isTabStop={entry === tabStop} />
      )),
    ]);
  }, [groups, chosen]);
  return (
    <nav aria-label="Tools, resources and prompts">
      <div class="filter">
        <input
          id="filter"
          type="search"
          placeholder="Filter"
          aria-label="Filter"
          aria-keyshortcuts="/"
          autocomplete="off"
          spellcheck={false}
          onInput={type}
          onKeyDown={onKey}
        />
        <kbd aria-hidden="true">/</kbd>
      </div>
      <div id="entries" tabIndex={-1} onKeyDown={onKey}>
        {rows}
        {listed.length === 0 && entries.length > 0 && <p class="quiet">Nothing matches.</p>}
      </div>
    </nav>
  );
}
