import { cannotConstruct } from '../../api/construction.js';
import type { Awaitable, Class } from '../../api/json.js';
import { hasFunctions, metadataOf } from '../../api/reflection.js';
import { isUnderEntry } from '../../api/under-entry.js';

export interface Container {
  isBound(id: unknown): boolean;
  getAsync(id: unknown): Promise<object>;
  getAllAsync(id: unknown): Promise<object[]>;
  /** Private, and only in inversify 6. */
  _bindingDictionary?: { traverse?(visit: (id: unknown, bindings: { implementationType?: unknown }[]) => void): void };
}

/** What `@injectable` and `@inject` leave on a class, in inversify 6 and in later ones. */
const MARKS = ['inversify:paramtypes', 'inversify:tagged_props', '@inversifyjs/core/classMetadataReflectKey'];
/** All that a later inversify leaves on a class with nothing to inject. */
const INJECTABLE = '@inversifyjs/core/classIsInjectableFlagReflectKey';

export const isContainer = (value: unknown): value is Container =>
  hasFunctions(value, 'bind', 'isBound', 'getAsync', 'getAllAsync', 'snapshot');

/** The id that a class is bound to, as in `bind(TYPES.Mailer).to(Mailer)`. */
function idOf(container: Container, type: Class): unknown {
  let found: unknown;
  container._bindingDictionary?.traverse?.((id, bindings) => {
    if (bindings.some(({ implementationType }) => implementationType === type)) found ??= id;
  });
  return found;
}

export function providerOf(containers: Container[], type: Class): (() => Awaitable<object>) | undefined {
  for (const container of containers) {
    if (container.isBound(type)) return () => container.getAsync(type);
    const id = idOf(container, type);
    // Several classes may share an id.
    const own = (all: object[]): object =>
      all.find((each) => each.constructor === type) ?? all.find((each) => each instanceof type)!;
    if (id !== undefined) return () => container.getAllAsync(id).then(own);
  }
  const injected = metadataOf<{ properties?: Map<unknown, unknown> }>(MARKS[2], type)?.properties?.size;
  // An entry does not show its container, which may well hold an instance already.
  const mayBeMade =
    isUnderEntry() && containers.length === 0 && [...MARKS, INJECTABLE].some((key) => metadataOf(key, type));
  const needsContainer =
    mayBeMade ||
    injected ||
    metadataOf(MARKS[1], type) ||
    (type.length > 0 && MARKS.some((key) => metadataOf(key, type)));
  if (!needsContainer) return undefined;
  throw containers.length > 0
    ? cannotConstruct("It is not found in inversify's container.", 'Bind it with container.bind(Class).toSelf()')
    : cannotConstruct('It is made by inversify, and no container is known.', 'Put the container in "services"');
}
