// The form that a schema makes.
import type { ComponentChildren, VNode } from 'preact';
import type { Draft } from './draft.js';
import { focusFirst } from './focus.js';
import {
  ChoiceInput,
  FileChooser,
  isEmpty,
  JsonInput,
  Kept,
  NumberInput,
  Remove,
  type Slot,
  TextInput,
} from './inputs.js';
import { isObject, labelOf, textOf } from './json.js';
import type { Schema } from './model.js';
import { hintText, isFile, membersOf, resolved, tagOf, typeText, valuesOf } from './schema-text.js';

const MAX_DEPTH = 12;

const hasFields = (schema: Schema): boolean => schema.properties !== undefined && !schema.additionalProperties;

/** The least that a required value can be: its structure, with nothing that a person must choose. */
export function blankOf(given: Schema, root: Schema, depth = 0): unknown {
  const schema = resolved(given, root);
  const values = valuesOf(schema);
  if (values?.length === 1) return values[0];
  if (values?.includes(null) || membersOf(schema)?.some(({ type }) => type === 'null')) return null;
  if (schema.type === 'array' && !schema.prefixItems) return [];
  if (!schema.properties || depth > MAX_DEPTH) return undefined;
  const required = Object.entries(schema.properties).filter(([name]) => schema.required?.includes(name));
  return Object.fromEntries(required.map(([name, property]) => [name, blankOf(property, root, depth + 1)]));
}

function Field({
  slot,
  name,
  note,
  children,
}: {
  slot: Slot;
  name: string;
  note?: VNode | false;
  children?: ComponentChildren;
}): VNode {
  const { title, description } = resolved(slot.schema, slot.root);
  const issue = slot.draft.issues.get(labelOf(slot.path));
  return (
    <div class="field">
      <div class="name" onClick={({ currentTarget }) => focusFirst(currentTarget.parentElement)}>
        {title && <strong>{title}</strong>}
        <code>{name}</code>
        {note}
      </div>
      {description && typeof slot.path.at(-1) === 'string' && <p>{description}</p>}
      {children ?? <Editor {...slot} />}
      {issue && <p class="issue">{issue}</p>}
    </div>
  );
}

function Fields(slot: Slot): VNode {
  const { draft, root, schema, path } = slot;
  const properties = schema.properties ?? {};
  const value = draft.at(path);
  const others = Object.keys(isObject(value) ? value : {}).filter((name) => !Object.hasOwn(properties, name));
  return (
    <div class="fields">
      {Object.entries(properties).map(([name, property]) => {
        const required = schema.required?.includes(name);
        const own = {
          ...slot,
          schema: property,
          path: [...path, name],
          empty: required ? blankOf(property, root) : undefined,
        };
        const note = (
          <>
            <span class="quiet">{hintText(property)}</span>
            {required && <span class="required">required</span>}
          </>
        );
        return <Field key={name} slot={own} name={name} note={note} />;
      })}
      {others.map((name) => {
        const own = { ...slot, schema: {}, path: [...path, name], empty: undefined };
        return (
          <Field key={name} slot={own} name={name} note={<span class="quiet">not in the schema</span>}>
            <Kept slot={own} />
          </Field>
        );
      })}
    </div>
  );
}

/** Runs `change`, and then moves the focus to what `selector` finds in the editor whose button was pressed. */
function thenFocus(selector: string, change: () => void): (event: Event) => void {
  return ({ currentTarget }) => {
    const editor = (currentTarget as Element).closest('.stack')!;
    change();
    const found = [...editor.querySelectorAll<HTMLElement>(`:scope > ${selector}`)].at(-1);
    if (found?.matches('button')) found.focus();
    else focusFirst(found);
  };
}

function Add({ slot, add }: { slot: Slot; add: () => void }): VNode {
  return (
    <button type="button" aria-label={`Add ${labelOf(slot.path)}`} onClick={thenFocus('.row', add)}>
      + Add
    </button>
  );
}

function Rows(slot: Slot): VNode {
  const { draft, root, schema, path, empty } = slot;
  const value = draft.at(path);
  const items: unknown[] = Array.isArray(value) ? value : [];
  const item = schema.items ?? {};
  const blank = blankOf(item, root) ?? (resolved(item, root).type === 'string' ? '' : null);
  const remove = (index: number): void => {
    draft.removeRow(path, index);
    if (items.length === 1) draft.set(path, empty);
  };
  return (
    <div class="stack">
      {items.map((_, index) => (
        <div class="row item">
          <Field
            slot={{ ...slot, schema: item, path: [...path, index], empty: blank }}
            name={labelOf([path.at(-1)!, index])}
          />
          <Remove label={`Remove from ${labelOf(path)}`} onClick={thenFocus('button', () => remove(index))} />
        </div>
      ))}
      {items.length === 0 && !isEmpty(slot) && <Kept slot={slot} />}
      <Add slot={slot} add={() => draft.set([...path, items.length], blank)} />
    </div>
  );
}

/** One that may be left out is added by a button, so a recursive type unfolds only as far as it is asked to. */
function ObjectEditor(slot: Slot): VNode {
  const { draft, root, schema, path, empty } = slot;
  const value = draft.at(path);
  if (!isObject(value) && !isEmpty(slot)) return <Kept slot={slot} />;
  if (isObject(empty)) return <Fields {...slot} />;
  return (
    <div class="stack">
      {isObject(value) ? (
        <div class="row">
          <Fields {...slot} />
          <Remove label={`Remove from ${labelOf(path)}`} onClick={thenFocus('button', () => draft.set(path, empty))} />
        </div>
      ) : (
        <Add slot={slot} add={() => draft.set(path, blankOf(schema, root))} />
      )}
    </div>
  );
}

/** A file is chosen, or else written in its fields. */
function FileEditor(slot: Slot): VNode {
  const { draft, path } = slot;
  const [name, base64] = ['name', 'base64'].map((key) => draft.at([...path, key]));
  const isChosen = name !== undefined && draft.typed.get(labelOf(path)) === name && typeof base64 === 'string';
  const choose = (file: File, content: string): void => {
    draft.typed.set(labelOf(path), file.name);
    draft.set(path, { name: file.name, mimeType: file.type || undefined, base64: content });
  };
  if (!isChosen)
    return (
      <>
        <FileChooser path={path} onFile={choose} />
        <ObjectEditor {...slot} />
      </>
    );
  const bytes = Math.floor((base64.length * 3) / 4) - base64.slice(-2).replaceAll(/[^=]/g, '').length;
  return (
    <Kept slot={slot}>
      <code>{textOf(name)}</code> · {bytes.toLocaleString('en')} bytes
    </Kept>
  );
}

function holds(member: Schema, value: unknown): boolean {
  const [values, tag] = [valuesOf(member), tagOf(member)];
  if (values) return values.includes(value);
  if (isObject(value) && member.type === 'object') {
    return tag ? value[tag[0]] === tag[1] : Object.keys(value).every((key) => key in (member.properties ?? value));
  }
  return textOf(member.type).replace('integer', 'number') === (Array.isArray(value) ? 'array' : typeof value);
}

function UnionEditor(slot: Slot): VNode {
  const { draft, root, schema, path, empty } = slot;
  const [union, value, label] = [membersOf(schema)!, draft.at(path), labelOf(path)];
  const members = union.map((member) => resolved(member, root));
  const picked = draft.kinds.get(label) ?? -1;
  const holder = members.findIndex((member) => holds(member, value));
  const stays =
    members[picked] && (isEmpty(slot) || holder === -1 || draft.typed.has(label) || holds(members[picked], value));
  const chosen = stays ? picked : holder;
  const member = members[chosen];
  const emptyAs = (kind: Schema | undefined): unknown => {
    const blank = kind && blankOf(kind, root);
    return blank === undefined ? empty : blank;
  };
  const choose = ({ currentTarget }: Event): void => {
    const index = (currentTarget as HTMLSelectElement).selectedIndex - 1;
    draft.kinds.set(label, index);
    draft.typed.delete(label);
    draft.set(path, emptyAs(members[index]));
  };
  return (
    <div class="stack">
      <select aria-label={`Kind of ${label}`} aria-invalid={!member && draft.issues.has(label)} onChange={choose}>
        <option selected={!member}>—</option>
        {members.map((each, index) => (
          <option selected={index === chosen}>{tagOf(each)?.map(textOf).join(': ') ?? typeText(union[index]!)}</option>
        ))}
      </select>
      {member && member.type !== 'null' && <Editor key={chosen} {...slot} schema={member} empty={emptyAs(member)} />}
      {!member && !isEmpty(slot) && <Kept slot={slot} />}
    </div>
  );
}

function Editor(given: Slot): VNode {
  const schema = resolved(given.schema, given.root);
  const slot = { ...given, schema };
  if (valuesOf(schema)) return <ChoiceInput {...slot} />;
  const others = membersOf(schema)?.filter(({ type }) => type !== 'null');
  // `T | null` is far more often filled in than set to null, so it takes one control.
  if (others?.length === 1)
    return <Editor {...slot} schema={{ ...others[0], ...('default' in schema && { default: schema.default }) }} />;
  if (others) return <UnionEditor {...slot} />;
  if (schema.type === 'string') return <TextInput {...slot} />;
  if (schema.type === 'number' || schema.type === 'integer') return <NumberInput {...slot} />;
  if (schema.type === 'array' && !schema.prefixItems) return <Rows {...slot} />;
  if (isFile(schema)) return <FileEditor {...slot} />;
  return hasFields(schema) && slot.path.length < MAX_DEPTH ? <ObjectEditor {...slot} /> : <JsonInput {...slot} />;
}

/** The controls for an object of arguments. */
export function Form({ draft, schema }: { draft: Draft; schema: Schema }): VNode {
  return <Fields draft={draft} root={schema} schema={resolved(schema, schema)} path={[]} empty={{}} />;
}

/** Whether every JSON control in `form` holds JSON. If not, the first that does not gets the focus. */
export function isFinished(form: Element): boolean {
  const unfinished = form.querySelector<HTMLElement>('[data-unfinished]');
  unfinished?.focus();
  return !unfinished;
}
