import { byId, focusFirst, h } from './dom.js';
import { createEntryList, keyOf } from './entry-list.js';
import { showEntry } from './entry-view.js';
import type { ShownCatalog, ShownEntry, Status } from './model.js';
import { problemView } from './problem-view.js';

const main = byId('entry');
const filter = byId('filter') as HTMLInputElement;
let entries: ShownEntry[] = [];
let serving: string | undefined;

function showChosen(): void {
  const key = location.hash.slice(1);
  const entry = key ? entries.find((each) => keyOf(each) === key) : entries[0];
  list.mark(entry);
  if (entry) return showEntry(main, entry);
  const why = entries.length > 0 ? 'This is no longer served. Choose another from the list.' : 'Nothing is served yet.';
  main.replaceChildren(h('p', { class: 'quiet' }, why));
}

function open(key: string): void {
  history.replaceState(null, '', `#${key}`);
  showChosen();
}

const list = createEntryList(filter, byId('entries'), open, () => focusFirst(main));

async function fetchCatalog(version: string): Promise<void> {
  const response = await fetch('/api/catalog');
  if (!response.ok) return;
  const catalog = (await response.json()) as ShownCatalog;
  if (version !== serving) return;
  document.title = `${catalog.name} · class2mcp dev`;
  byId('server').textContent = catalog.name;
  byId('version').textContent = catalog.version;
  list.fill((entries = catalog.entries));
  showChosen();
}

function say(phase: string, text: string): void {
  Object.assign(byId('status'), { textContent: text }).dataset.phase = phase;
}

function showStatus(status: Status): void {
  const loaded = `Loaded in ${((status.loadMs ?? 0) / 1000).toFixed(1)} s`;
  say(status.phase, { loading: 'Loading…', ready: loaded, failed: 'Load failed' }[status.phase]);
  const heading = status.serving
    ? 'Your change did not load. The last good version is still serving.'
    : 'Nothing is serving.';
  byId('problems').hidden = status.problems.length === 0;
  byId('problems').replaceChildren(h('h2', {}, heading), ...status.problems.map(problemView));
  if (status.serving === serving) return;
  serving = status.serving;
  if (serving) fetchCatalog(serving).catch(() => (serving = undefined));
}

const events = new EventSource('/api/status');
events.addEventListener('message', ({ data }) => showStatus(JSON.parse(data as string) as Status));
events.addEventListener('error', () => say('offline', 'Not connected'));

const endpoint = byId('endpoint');
const url = (endpoint.textContent = new URL('/mcp', location.href).href);
endpoint.addEventListener('click', async () => {
  await navigator.clipboard.writeText(url);
  endpoint.textContent = 'Copied';
  setTimeout(() => (endpoint.textContent = url), 1200);
});

addEventListener('hashchange', showChosen);
addEventListener('keydown', (event) => {
  const target = event.target as HTMLElement;
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    // A confirmation has the focus itself, and the keys that made the call must not also approve it.
    if (!target.matches('form')) (target.closest('form') ?? main.querySelector('form'))?.requestSubmit();
  } else if (
    event.key === 'Escape' ? target !== filter : event.key === '/' && !target.matches('input, textarea, select')
  ) {
    event.preventDefault();
    filter.focus();
    filter.select();
  }
});
