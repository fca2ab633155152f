// Small pieces that several views share. Preact writes every string as text, so nothing on the page becomes markup.
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { ShownProblem } from './model.js';

const MAX_COLOURED = 100_000;

export function Badge({ tone = '', children }: { tone?: string; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function JsonBlock({ value }: { value: unknown }): VNode {
  return useMemo(() => {
    const text = JSON.stringify(value, null, 2);
    const pieces = text.length > MAX_COLOURED ? [text] : text.split(/("(?:[^"\\]|\\.)*":?|[\w.+-]+)/);
    const coloured = pieces.map((piece, index) => {
      const kind = piece.endsWith(':') ? 'key' : piece.startsWith('"') ? 'text' : 'word';
      return index % 2 === 0 ? piece : <span class={`json-${kind}`}>{piece}</span>;
    });
    return <pre tabIndex={0}>{coloured}</pre>;
  }, [value]);
}

export function Problem({ place, subject, message, code, fix, excerpt }: ShownProblem): VNode {
  const heading = [place, subject].filter(Boolean).join('  ');
  return (
    <div class="problem">
      {heading && (
        <p>
          <code class="place">{heading}</code>
        </p>
      )}
      <p>
        {message} <code class="quiet">[{code}]</code>
      </p>
      {fix && <p class="quiet">{fix}</p>}
      {excerpt && <pre>{excerpt}</pre>}
    </div>
  );
}

/** The handler of a form's `submit`. */
export function submitting(action: (form: HTMLFormElement) => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    action(event.currentTarget as HTMLFormElement);
  };
}
