import { h } from './dom.js';
import type { ShownProblem } from './model.js';

export function problemView({ place, subject, message, code, fix, excerpt }: ShownProblem): HTMLElement {
  const heading = [place, subject].filter(Boolean).join('  ');
  return h(
    'div',
    { class: 'problem' },
    heading && h('p', {}, h('code', { class: 'place' }, heading)),
    h('p', {}, message, ' ', h('code', { class: 'quiet' }, `[${code}]`)),
    fix && h('p', { class: 'quiet' }, fix),
    excerpt && h('pre', {}, excerpt),
  );
}
