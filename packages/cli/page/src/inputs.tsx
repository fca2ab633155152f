// The controls for single values.
import type { ComponentChildren, VNode } from 'preact';
import type { Draft } from './draft.js';
import { isSame, labelOf, parse, type Path, textOf } from './json.js';
import type { Schema } from './model.js';
import { titleOf, valuesOf } from './schema-text.js';

/** A place for one value in a draft. */
export interface Slot {
  draft: Draft;
  root: Schema;
  schema: Schema;
  path: Path;
  /** What it holds when its control is empty. `undefined` leaves it out. */
  empty: unknown;
  /** Its accessible name, if that is not its path. */
  label?: string;
}

const FORMAT_EXAMPLES: Record<string, string> = {
  'date-time': '2030-01-31T09:00:00Z',
  date: '2030-01-31',
  email: 'name@example.com',
  uri: 'https://example.com',
};

function placeholderOf({ schema, empty }: Slot): string {
  if (empty === null) return 'null';
  if ('default' in schema) return `${titleOf(schema, schema.default)} (default)`;
  const example: unknown = Array.isArray(schema.examples) ? schema.examples[0] : FORMAT_EXAMPLES[textOf(schema.format)];
  return example === undefined ? '' : `e.g. ${textOf(example)}`;
}

export function isEmpty({ draft, path, empty }: Slot): boolean {
  return draft.at(path) === undefined || isSame(draft.at(path), empty);
}

function attributesOf({ draft, path, label = labelOf(path) }: Slot, issue = draft.issues.get(labelOf(path))): object {
  return { 'aria-label': label, 'aria-invalid': issue ? 'true' : undefined, 'aria-description': issue };
}

export function Remove({ label, onClick }: { label: string; onClick: (event: Event) => void }): VNode {
  return (
    <button type="button" aria-label={label} title={label} onClick={onClick}>
      ×
    </button>
  );
}

/** A value that no control can show, such as `null`, `""` or an unknown key. It is sent as it is. */
export function Kept({ slot, children }: { slot: Slot; children?: ComponentChildren }): VNode {
  const { draft, path, empty } = slot;
  return (
    <div class="row kept">
      <p>
        {children ?? (
          <>
            Sends <code>{JSON.stringify(draft.at(path))}</code>
          </>
        )}
      </p>
      <Remove label={`Clear ${labelOf(path)}`} onClick={() => draft.set(path, empty)} />
    </div>
  );
}

export function FileChooser({ path, onFile }: { path: Path; onFile: (file: File, base64: string) => void }): VNode {
  const read = ({ currentTarget }: Event): void => {
    const [file] = (currentTarget as HTMLInputElement).files ?? [];
    const reader = new FileReader();
    reader.addEventListener('load', () => onFile(file!, /;base64,([^,]*)$/.exec(reader.result as string)?.[1] ?? ''));
    if (file) reader.readAsDataURL(file);
  };
  return <input type="file" aria-label={`A file for ${labelOf(path)}`} onChange={read} />;
}

export function TextInput(slot: Slot): VNode {
  const { draft, path, schema, empty } = slot;
  const value = draft.at(path);
  const text = typeof value === 'string' ? value : '';
  return (
    <>
      <textarea
        {...attributesOf(slot)}
        rows={1}
        spellcheck={false}
        placeholder={placeholderOf(slot)}
        value={text}
        onInput={({ currentTarget }) => draft.set(path, currentTarget.value || empty)}
      />
      {schema.contentEncoding === 'base64' && (
        <FileChooser path={path} onFile={(_, base64) => draft.set(path, base64)} />
      )}
      {!text && !isEmpty(slot) && <Kept slot={slot} />}
    </>
  );
}

/** The text of a control whose value is read from it. What was typed stays for as long as it stands for the value. */
function typing(
  slot: Slot,
  read: (text: string) => unknown,
): { value: string; onInput(this: void, event: Event): void } {
  const { draft, path, empty } = slot;
  const valueOf = (text: string): unknown => (read(text) === undefined ? empty : read(text));
  const typed = draft.typed.get(labelOf(path));
  const written = isEmpty(slot) ? '' : JSON.stringify(draft.at(path), null, 2);
  return {
    value: typed !== undefined && isSame(valueOf(typed), draft.at(path)) ? typed : written,
    onInput({ currentTarget }) {
      const { value: text } = currentTarget as HTMLInputElement;
      draft.typed.set(labelOf(path), text);
      draft.set(path, valueOf(text));
    },
  };
}

function readNumber(text: string): unknown {
  if (!text.trim()) return undefined;
  return Number.isFinite(Number(text)) ? Number(text) : text.trim() === 'null' ? null : text;
}

/** It takes any text, and knows no limits: seeing the server refuse a value is part of trying a tool. */
export function NumberInput(slot: Slot): VNode {
  return (
    <input {...attributesOf(slot)} {...typing(slot, readNumber)} autocomplete="off" placeholder={placeholderOf(slot)} />
  );
}

export function ChoiceInput(slot: Slot): VNode {
  const { draft, path, schema, empty } = slot;
  const values = valuesOf(schema)!;
  const chosen = values.findIndex((value) => isSame(value, draft.at(path)));
  const choose = ({ currentTarget }: Event): void => {
    const { selectedIndex } = currentTarget as HTMLSelectElement;
    draft.set(path, selectedIndex > 0 ? values[selectedIndex - 1] : empty);
  };
  return (
    <>
      <select {...attributesOf(slot)} onChange={choose}>
        <option selected={chosen === -1}>{'default' in schema ? placeholderOf(slot) : '—'}</option>
        {values.map((value, index) => (
          <option selected={index === chosen} value={textOf(value)}>
            {titleOf(schema, value)}
          </option>
        ))}
      </select>
      {chosen === -1 && !isEmpty(slot) && <Kept slot={slot} />}
    </>
  );
}

export function JsonInput(slot: Slot): VNode {
  const { draft, path, schema } = slot;
  const control = typing(slot, (text) => parse(text).value);
  const { problem } = parse(control.value);
  const label = labelOf(path);
  const inside = [...draft.issues].filter(([at]) => at.startsWith(`${label}.`) || at.startsWith(`${label}[`));
  const issue = problem ?? (inside.map((each) => each.join(': ')).join('\n') || undefined);
  const placeholder = schema.type === 'object' ? '{ "key": … }' : schema.type === 'array' ? '[ … ]' : 'JSON';
  return (
    <>
      <textarea
        {...attributesOf(slot, issue)}
        {...control}
        class="json"
        data-unfinished={problem}
        spellcheck={false}
        placeholder={placeholder}
      />
      {issue && <p class="issue">{issue}</p>}
    </>
  );
}
