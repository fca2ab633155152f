import type { Caret, Draft } from './draft.js';

export const CONTROLS = 'input, select, textarea';

export function focusFirst(within: Element | null | undefined): void {
  (within?.querySelector<HTMLElement>(CONTROLS) ?? within?.querySelector<HTMLElement>('button'))?.focus();
}

/** Notes where the caret is, if it is among the arguments. */
export function noteCaret(draft: Draft, element: EventTarget | null): void {
  if (!(element instanceof HTMLElement && element.matches(`#arguments .editor :is(${CONTROLS})`))) return;
  const { ariaLabel, selectionStart, selectionEnd } = element as HTMLInputElement;
  const caret: Caret = { label: ariaLabel!, start: selectionStart, end: selectionEnd };
  draft.carets[element.closest('.fields') ? 'form' : 'json'] = caret;
  draft.store();
}

/** Puts the caret back where it last was in this view. Says whether there was such a place. */
export function restoreCaret(draft: Draft): boolean {
  const caret = draft.carets[draft.view];
  const controls = document.querySelectorAll<HTMLInputElement>(`#arguments .editor :is(${CONTROLS})`);
  const control = [...controls].find(({ ariaLabel }) => ariaLabel === caret?.label);
  control?.focus();
  if (control && caret?.start != null) control.setSelectionRange?.(caret.start, caret.end ?? null);
  return control !== undefined;
}

export function focusArguments(draft: Draft): void {
  if (restoreCaret(draft)) return;
  document.querySelector<HTMLElement>(`#arguments :is(.editor :is(${CONTROLS}, button), .primary)`)?.focus();
}
