import type { VNode } from 'preact';
import { focusArguments, noteCaret } from './focus.js';
import { blankOf, Form, isFinished } from './form.js';
import { HeadersPanel } from './headers-panel.js';
import { headers, readHeaders } from './headers.js';
import type { ShownEntry } from './model.js';
import { submitting } from './parts.js';
import { redraw } from './redraw.js';
import { requestOf } from './requests.js';
import { start, type Workbench } from './workbench.js';

const VERBS = { tool: 'Call', resource: 'Read', prompt: 'Get' };

function areHeadersValid(): boolean {
  if (!readHeaders().problem) return true;
  headers.isOpen = true;
  redraw();
  document.querySelector<HTMLElement>('.headers > textarea')!.focus();
  return false;
}

export function ArgumentPanel({ entry, workbench }: { entry: ShownEntry; workbench: Workbench }): VNode {
  const { draft, run } = workbench;
  draft.initial = blankOf(entry.input, entry.input) ?? {};
  const { problem, view } = draft;
  const submit = (form: HTMLFormElement): void => {
    if (isFinished(form) && areHeadersValid()) start(workbench, requestOf(entry, draft.value));
  };
  // The form could not show half-finished JSON, so that stays in view.
  const toggle = (): void => {
    if (!problem) draft.view = view === 'json' ? 'form' : 'json';
    draft.store();
    redraw();
    focusArguments(draft);
  };
  return (
    <div class="card">
      <form
        id="arguments"
        aria-label="Arguments"
        onSubmit={submitting(submit)}
        onFocusOut={({ target }) => noteCaret(draft, target)}
      >
        <header>
          <h3>Arguments</h3>
          <button type="button" aria-pressed={view === 'json'} onClick={toggle}>
            JSON
          </button>
        </header>
        <div class="body">
          <div class="editor stack">
            {view === 'json' ? (
              <textarea
                class="json"
                aria-label="Arguments as JSON"
                aria-invalid={Boolean(problem)}
                data-unfinished={problem}
                spellcheck={false}
                value={draft.text}
                onInput={({ currentTarget }) => draft.write(currentTarget.value)}
              />
            ) : (
              <Form draft={draft} schema={entry.input} />
            )}
            {problem && <p class="issue">{problem}</p>}
            {view === 'form' && !entry.input.$ref && Object.keys(entry.input.properties ?? {}).length === 0 && (
              <p class="quiet">It has no named arguments.</p>
            )}
          </div>
          <div class="actions">
            <button class="primary" aria-disabled={run?.state === 'running'}>
              {VERBS[entry.kind]}
            </button>
            <kbd>{navigator.userAgent.includes('Mac') ? '⌘' : 'Ctrl'} + Enter</kbd>
          </div>
        </div>
      </form>
      <HeadersPanel />
    </div>
  );
}
