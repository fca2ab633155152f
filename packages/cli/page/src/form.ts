import { button, focusFirst, h, isObject, textOf } from './dom.js';
import { choiceEditor, type Editor, jsonEditor, numberEditor, textEditor } from './inputs.js';
import type { Schema } from './model.js';
import { hintText, membersOf, resolved, tagOf, typeText, valuesOf } from './schema-text.js';

interface Slot {
  root: Schema;
  /** Its path, which is its accessible name. */
  label: string;
  required: boolean;
  initial: unknown;
}

function objectEditor(schema: Schema, slot: Slot): Editor {
  const fields = Object.entries(schema.properties ?? {}).map(([name, property]) => {
    const required = schema.required?.includes(name) ?? false;
    const initial = isObject(slot.initial) && Object.hasOwn(slot.initial, name) ? slot.initial[name] : undefined;
    const editor = editorOf(property, {
      ...slot,
      label: slot.label ? `${slot.label}.${name}` : name,
      required,
      initial,
    });
    const { description } = resolved(property, slot.root);
    const heading = h(
      'div',
      { class: 'name', onclick: () => focusFirst(editor.element.parentElement!) },
      h('code', {}, name),
      h('span', { class: 'quiet' }, hintText(property)),
      required && h('span', { class: 'required' }, 'required'),
    );
    return {
      name,
      ...editor,
      element: h('div', { class: 'field' }, heading, description && h('p', {}, description), editor.element),
    };
  });
  const given = (): [string, unknown][] => fields.map(({ name, read }) => [name, read()]);
  return {
    element: h('div', { class: 'fields' }, ...fields.map(({ element }) => element)),
    read: () => Object.fromEntries(given().filter(([, value]) => value !== undefined)),
  };
}

/** Up to `most` values, each added by a button. So a recursive type unfolds only as far as it is asked to. */
function rows(
  make: (index: number, initial: unknown) => Editor,
  label: string,
  initial: unknown[],
  most: number,
): Editor {
  const editors = new Set<Editor>();
  const list = h('div', { class: 'stack' });
  const more = button('+ Add', () => focusFirst(add(undefined)), `Add ${label}`);
  let made = 0;
  function add(value: unknown): HTMLElement {
    const editor = make(made++, value);
    const remove = (): void => {
      editors.delete(editor);
      row.remove();
      more.hidden = false;
      more.focus();
    };
    const row = h('div', { class: 'row' }, editor.element, button('×', remove, `Remove from ${label}`));
    editors.add(editor);
    list.append(row);
    more.hidden = editors.size >= most;
    return row;
  }
  initial.forEach(add);
  return {
    element: h('div', { class: 'stack' }, list, more),
    read: () => [...editors].map(({ read }) => read()).filter((value) => value !== undefined),
  };
}

function arrayEditor(schema: Schema, slot: Slot): Editor {
  const item = (index: number, initial: unknown): Editor =>
    editorOf(schema.items ?? {}, { ...slot, label: `${slot.label}[${index}]`, required: true, initial });
  const { element, read } = rows(item, slot.label, Array.isArray(slot.initial) ? slot.initial : [], Infinity);
  return { element, read: () => (slot.required || (read() as unknown[]).length > 0 ? read() : undefined) };
}

function optionalEditor(schema: Schema, slot: Slot): Editor {
  const make = (_: number, initial: unknown): Editor => objectEditor(schema, { ...slot, initial });
  const { element, read } = rows(make, slot.label, slot.initial === undefined ? [] : [slot.initial], 1);
  return { element, read: () => (read() as unknown[])[0] };
}

function holds(member: Schema, value: unknown): boolean {
  const [values, tag] = [valuesOf(member), tagOf(member)];
  if (values) return values.includes(value);
  if (isObject(value) && member.type === 'object') {
    return tag ? value[tag[0]] === tag[1] : Object.keys(value).every((key) => key in (member.properties ?? value));
  }
  return textOf(member.type).replace('integer', 'number') === (Array.isArray(value) ? 'array' : typeof value);
}

function unionEditor(union: Schema[], slot: Slot): Editor {
  const members = union.map((member) => resolved(member, slot.root));
  const first = members.findIndex((member) => holds(member, slot.initial));
  const options = members.map((member, index) =>
    h('option', { selected: index === first }, tagOf(member)?.map(textOf).join(': ') ?? typeText(union[index]!)),
  );
  const select = h('select', { 'aria-label': `Kind of ${slot.label}` }, h('option', {}, '—'), ...options);
  const element = h('div', { class: 'stack' }, select);
  let chosen: Editor | undefined;
  const show = (initial: unknown): void => {
    const member = members[select.selectedIndex - 1];
    chosen?.element.remove();
    chosen = member && editorOf(member, { ...slot, required: true, initial });
    if (chosen && member?.type !== 'null') element.append(chosen.element);
  };
  select.addEventListener('change', () => show(undefined));
  show(slot.initial);
  return { element, read: () => chosen?.read() };
}

/** `T | null` is far more often filled in than set to null, so it takes one control. JSON can still say null. */
function nullable(member: Schema, schema: Schema, slot: Slot): Editor {
  const merged = { ...member, ...('default' in schema && { default: schema.default }) };
  const { element, read } = editorOf(merged, { ...slot, required: false, initial: slot.initial ?? undefined });
  return { element, read: () => read() ?? (slot.required || slot.initial === null ? null : undefined) };
}

const MAX_DEPTH = 12;

function editorOf(given: Schema, slot: Slot): Editor {
  const schema = resolved(given, slot.root);
  const { label, initial, required } = slot;
  const values = valuesOf(schema);
  if (values) return choiceEditor(values, schema, label, required && values.length === 1 ? values[0] : initial);
  const members = membersOf(schema);
  const others = members?.filter(({ type }) => type !== 'null');
  if (others?.length === 1) return nullable(others[0]!, schema, slot);
  if (members) return unionEditor(members, slot);
  if (schema.type === 'string') return textEditor(schema, label, initial);
  if (schema.type === 'number' || schema.type === 'integer') return numberEditor(schema, label, initial);
  if (schema.type === 'array' && !schema.prefixItems) return arrayEditor(schema, slot);
  const listed = schema.properties && !schema.additionalProperties && label.split('.').length < MAX_DEPTH;
  if (listed) return required ? objectEditor(schema, slot) : optionalEditor(schema, slot);
  return jsonEditor(
    label,
    initial,
    schema.type === 'object' ? '{ "key": … }' : schema.type === 'array' ? '[ … ]' : 'JSON',
  );
}

/** The controls for an object of arguments. */
export function formOf(schema: Schema, initial: unknown): Editor {
  return objectEditor(resolved(schema, schema), { root: schema, label: '', required: true, initial });
}
