// A route that a decorator has generated has no method in the source, so one is made up from what is known at run time.
import type { Class } from '../../api/json.js';
import { metadataOf } from '../../api/reflection.js';
import type { Candidate } from '../select/class-method.js';
import type { SourceMethod, SourceParameter, SourceProject, SourceType } from '../source.js';
import type { InternalRouteInput } from './route-hooks.js';
import type { RoutedMethod } from './routed-method.js';
import { ANY } from './sent-types.js';

const LEAVES = new Map<unknown, SourceType>([
  [String, { kind: 'string' }],
  [Number, { kind: 'number' }],
  [Boolean, { kind: 'boolean' }],
  [Date, { kind: 'date' }],
  [Array, { kind: 'array', items: ANY }],
  [Object, ANY],
]);

export async function generatedMethod(
  { owner, declared }: Candidate,
  { first: { method: name }, inputs }: RoutedMethod,
  source: SourceProject,
): Promise<SourceMethod> {
  const designs = metadataOf<unknown[]>('design:paramtypes', owner.prototype, name) ?? [];
  const classes = designs.filter((design): design is Class => typeof design === 'function' && !LEAVES.has(design));
  const declarations = classes.length > 0 ? await source.identify(classes) : [];
  const parameters = (): SourceParameter[] => {
    const taken: InternalRouteInput[] = inputs!([]);
    const length = Math.max(designs.length, ...taken.map(({ index, request }) => (index ?? request ?? -1) + 1));
    return Array.from({ length }, (_, index) => {
      const design = designs[index];
      const input = taken.find((each) => each.index === index);
      const type = LEAVES.get(design) ?? declarations[classes.indexOf(design as Class)]?.instanceType?.() ?? ANY;
      const optional = input?.key !== undefined && input.in !== 'path';
      return { name: input?.key ?? input?.in ?? `parameter${index}`, type, optional, decorators: [] };
    });
  };
  let known: SourceParameter[] | undefined;
  return {
    name,
    kind: 'method',
    visibility: 'public',
    static: false,
    decorators: [],
    location: declared.location,
    declaredIn: declared,
    signature: () => ({ parameters: (known ??= parameters()), result: ANY }),
  };
}
