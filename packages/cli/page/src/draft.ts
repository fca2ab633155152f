import { childOf, isObject, labelOf, parse, type Path, withValue } from './json.js';
import { redraw } from './redraw.js';

/** A control by its accessible name, and what was selected in it. */
export interface Caret {
  label: string;
  start?: number | null;
  end?: number | null;
}

interface Stored {
  view: 'form' | 'json';
  /** The arguments. The form is only a view of this text, so it loses nothing that it cannot show. */
  text?: string;
  /** By label: text that is not the JSON of its field's value, such as `1.` or `{ "a":`. */
  typed: [string, string][];
  /** By label: which member of a union was chosen. */
  kinds: [string, number][];
  carets: { form?: Caret; json?: Caret };
}

/** What has been typed for one entry or question. With a `key`, it outlives a refresh of the tab. */
export class Draft {
  view: Stored['view'];
  readonly carets: Stored['carets'];
  typed: Map<string, string>;
  kinds: Map<string, number>;
  /** By label: what the server found wrong. */
  issues = new Map<string, string>();
  /** The arguments until the first edit. */
  initial: unknown = {};
  #text: string | undefined;
  #parsed: ReturnType<typeof parse> | undefined;

  constructor(private readonly key?: string) {
    const stored = (key && parse(sessionStorage.getItem(key) ?? '').value) as Stored | undefined;
    this.view = stored?.view ?? 'form';
    this.carets = stored?.carets ?? {};
    this.typed = new Map(stored?.typed);
    this.kinds = new Map(stored?.kinds);
    this.#text = stored?.text;
  }

  get text(): string {
    return this.#text ?? JSON.stringify(this.initial, null, 2);
  }

  get value(): unknown {
    return this.#text === undefined ? this.initial : ((this.#parsed ??= parse(this.#text)).value ?? {});
  }

  /** Why the text is not an object of arguments. */
  get problem(): string | undefined {
    return isObject(this.value) ? this.#parsed?.problem : 'The arguments must be a JSON object.';
  }

  at(path: Path): unknown {
    return path.reduce(childOf, this.value);
  }

  write(text: string): void {
    this.issues.clear();
    this.#change(text);
  }

  set(path: Path, value: unknown): void {
    this.issues.delete(labelOf(path));
    this.#change(JSON.stringify(withValue(this.value, path, value), null, 2));
  }

  /** Moves what is known of the later rows up by one. */
  removeRow(path: Path, index: number): void {
    const prefix = `${labelOf(path)}[`;
    const shifted = <Value>(known: Map<string, Value>): Map<string, Value> =>
      new Map(
        [...known].flatMap(([label, value]): [string, Value][] => {
          const row = label.startsWith(prefix) ? Number.parseInt(label.slice(prefix.length), 10) : -1;
          if (row === index) return [];
          return [[row > index ? prefix + (row - 1) + label.slice(`${prefix}${row}`.length) : label, value]];
        }),
      );
    [this.typed, this.kinds, this.issues] = [shifted(this.typed), shifted(this.kinds), shifted(this.issues)];
    this.#change(JSON.stringify(withValue(this.value, [...path, index], undefined), null, 2));
  }

  store(): void {
    if (!this.key) return;
    const { view, carets } = this;
    const stored: Stored = { view, carets, text: this.#text, typed: [...this.typed], kinds: [...this.kinds] };
    try {
      sessionStorage.setItem(this.key, JSON.stringify(stored));
    } catch {
      // A large file does not fit. An older draft must not come back in its place.
      sessionStorage.removeItem(this.key);
    }
  }

  #change(text: string): void {
    [this.#text, this.#parsed] = [text, undefined];
    this.store();
    redraw();
  }
}
