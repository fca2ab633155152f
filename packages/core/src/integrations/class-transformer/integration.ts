import type { DtoHooks, DtoLibrary } from '../../api/dto-library.js';
import { exported } from '../../api/internal-runtime.js';
import { isRecord } from '../../api/json.js';
import { messageOf } from '../../api/errors/problem.js';
import { isKnownToTransformer, missingMember, readClassRules, type TransformerStorage } from './rules.js';

type Decorator = (...options: unknown[]) => (target: object, key?: string) => void;

/**
 * Decorates a class with the user's copy, and reads it back as any other would be. Throws if something is misread.
 * Gives whether this copy's transforms are positional.
 */
function probe(library: object | undefined, storage: TransformerStorage): boolean {
  const missing = missingMember(storage);
  if (missing) throw new Error(`its registry has no ${missing}`);
  const [Exclude, Expose, Transform, Type] = ['Exclude', 'Expose', 'Transform', 'Type'].map((name) =>
    exported<Decorator>(library, name),
  );
  class Probe {}
  class Closed {}
  Exclude!()(Closed);
  Exclude!()(Probe.prototype, 'hidden');
  Expose!({ name: 'wire' })(Probe.prototype, 'renamed');
  Expose!({ groups: ['staff'] })(Probe.prototype, 'grouped');
  Type!(() => Closed)(Probe.prototype, 'typed');
  Transform!((...args: unknown[]) => args.length)(Probe.prototype, 'count');

  const rules = readClassRules(storage, Probe, 'output');
  const readings = {
    '@Exclude': rules.property('hidden').excluded && readClassRules(storage, Closed, 'output').property('any').excluded,
    '@Expose': rules.property('renamed').name === 'wire' && rules.property('grouped').excluded,
    '@Type': rules.property('typed').type?.named({}) === Closed,
    '@Transform': rules.property('count').transform?.(0, {}) === 1,
  };
  const misread = Object.entries(readings).find(([, isRight]) => !isRight);
  if (misread) throw new Error(`it records ${misread[0]} in a form that is not known`);
  const convert = exported<(type: unknown, plain: object) => { count: number }>;
  return (convert(library, 'plainToInstance') ?? convert(library, 'plainToClass'))!(Probe, { count: 0 }).count > 1;
}

function open(library: object | undefined, storage: TransformerStorage): DtoHooks {
  try {
    const positional = probe(library, storage);
    const knows: DtoHooks['knows'] = (type) => isKnownToTransformer(storage, type);
    return {
      knows,
      rulesOf: (type, direction) => (knows(type) ? readClassRules(storage, type, direction, positional) : undefined),
    };
  } catch (error) {
    return { knows: () => false, fault: messageOf(error) };
  }
}

const opened = new WeakMap<object, DtoHooks>();

const classTransformer: DtoLibrary = {
  id: 'class-transformer',
  modules: {
    transformer: 'class-transformer',
    transformerStorage: ['class-transformer/cjs/storage.js', 'class-transformer/storage.js'],
  },
  sendsGetter: ({ name }) => name === 'Expose',
  transformsResult: ({ name, from, args: [, options] }) =>
    name === 'Transform' && from === 'class-transformer' && !(isRecord(options) && options.toClassOnly),
  directions: ['input', 'output'],
  open({ transformer, transformerStorage }) {
    if (!transformer) return undefined;
    const storage = exported<TransformerStorage>(transformerStorage, 'defaultMetadataStorage');
    if (!storage) return { knows: () => false, fault: 'it has no defaultMetadataStorage' };
    if (!opened.has(storage)) opened.set(storage, open(transformer, storage));
    return opened.get(storage);
  },
};

export default classTransformer;
