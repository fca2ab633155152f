// What has been typed for each entry and what came back. It outlives a reload, and a visit to another entry.
import { Draft } from './draft.js';
import { CONTROLS, focusArguments } from './focus.js';
import { issuesIn } from './issues.js';
import type { PageRequest, ShownEntry } from './model.js';
import { redraw } from './redraw.js';
import { Run } from './run.js';
import { server } from './server.js';

export interface Workbench {
  draft: Draft;
  run?: Run;
}

const workbenches = new Map<string, Workbench>();

/** The entry's place in the URL, after `#`. */
export function keyOf({ kind, name, uri }: ShownEntry): string {
  return `${kind}/${encodeURIComponent(uri ?? name)}`;
}

export function chosenEntry(): ShownEntry | undefined {
  const [key, entries] = [location.hash.slice(1), server.catalog?.entries];
  return key ? entries?.find((entry) => keyOf(entry) === key) : entries?.[0];
}

export function workbenchOf(entry: ShownEntry): Workbench {
  const key = keyOf(entry);
  if (!workbenches.has(key)) workbenches.set(key, { draft: new Draft(key) });
  return workbenches.get(key)!;
}

function showResult(workbench: Workbench): void {
  redraw();
  const entry = chosenEntry();
  if (!entry || workbenchOf(entry) !== workbench) return;
  const question = document.querySelector<HTMLElement>('.question');
  // Not the button: a second press of Enter must not confirm what nobody has read.
  if (question) (question.querySelector<HTMLElement>(CONTROLS) ?? question).focus();
  else if (document.activeElement === document.body) focusArguments(workbench.draft);
  document.querySelector('.result')!.scrollIntoView({ block: 'nearest' });
}

/** Does nothing while a call is running. A call that only waits for an answer gives way. */
export function start(workbench: Workbench, request: Omit<PageRequest, 'headers'>): void {
  if (workbench.run?.state === 'running') return;
  workbench.run?.cancel();
  workbench.draft.issues.clear();
  workbench.run = new Run(({ failure }) => {
    workbench.draft.issues = issuesIn(failure ?? '');
    showResult(workbench);
  });
  void workbench.run.start(request);
  showResult(workbench);
}
