// What the keyboard and a double click do, anywhere on the page.
import { CONTROLS } from './focus.js';

/** The form that this press of Enter submits. */
function formFor({ ctrlKey, metaKey, shiftKey }: KeyboardEvent, target: HTMLElement): HTMLFormElement | null {
  const own = target.closest('form');
  if (!ctrlKey && !metaKey) return !shiftKey && target.matches('select, textarea:not(.json)') ? own : null;
  // The keys that made a call must not also approve it, so a question takes them only in one of its fields.
  if (own?.matches('.question') && !target.matches(CONTROLS)) return null;
  return own ?? document.querySelector('#arguments');
}

export function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  const filter = document.getElementById('filter') as HTMLInputElement;
  if (event.isComposing || event.defaultPrevented) return;
  if (event.key === 'Enter') {
    const form = formFor(event, target);
    const isHeld = event.repeat && !target.matches('textarea');
    if (form || isHeld || event.ctrlKey || event.metaKey) event.preventDefault();
    if (!event.repeat) form?.requestSubmit();
  } else if (event.key === 'Escape' ? target !== filter : event.key === '/' && !target.matches(CONTROLS)) {
    event.preventDefault();
    filter.focus();
    filter.select();
  }
}

/** The second click of a double click must not call again, nor press what the first one has put under the pointer. */
export function onClick(event: MouseEvent): void {
  if (event.detail < 2 || !(event.target as Element).closest('.primary, .result button')) return;
  event.preventDefault();
  event.stopPropagation();
}
