import { render, type VNode } from 'preact';
import { EntryList, showChosen } from './entry-list.js';
import { EntryView } from './entry-view.js';
import { noteCaret, restoreCaret } from './focus.js';
import { onClick, onKey } from './keys.js';
import { drawWith, redraw } from './redraw.js';
import { followServer, server } from './server.js';
import { Problems, TopBar } from './status-view.js';
import { chosenEntry, keyOf, workbenchOf } from './workbench.js';

function Page(): VNode {
  const entries = server.catalog?.entries ?? [];
  const entry = chosenEntry();
  const why =
    entries.length > 0
      ? 'This is no longer served. Choose another from the list.'
      : (server.catalogProblem ?? 'Nothing is served yet.');
  return (
    <>
      <TopBar />
      <Problems />
      <div id="panes">
        <EntryList entries={entries} chosen={entry} />
        <main id="entry" key={entry && keyOf(entry)}>
          {entry ? <EntryView entry={entry} /> : <p class="quiet">{why}</p>}
        </main>
      </div>
    </>
  );
}

drawWith(() => render(<Page />, document.body));
redraw();

followServer(() => {
  document.title = `${server.catalog!.name} · class2mcp dev`;
  const entry = chosenEntry();
  if (!entry) return;
  // A save may put another entry first, and must not take this one out of view.
  if (!location.hash) history.replaceState(null, '', `#${keyOf(entry)}`);
  if (document.activeElement !== document.body) return;
  showChosen();
  restoreCaret(workbenchOf(entry).draft);
});

addEventListener('hashchange', showChosen);
addEventListener('keydown', onKey);
addEventListener('click', onClick, { capture: true });
addEventListener('pagehide', () => {
  const entry = chosenEntry();
  if (entry) noteCaret(workbenchOf(entry).draft, document.activeElement);
});
