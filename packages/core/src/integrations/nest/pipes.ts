// What Nest's `ValidationPipe` does with a route's inputs. It reads private members of Nest and of class-validator. If
// one is missing, the pipe counts as unknown, and the tool stays as the catalog has it.
import type { InputCheck, PropertyChecks, CheckingHost } from '../../api/input-checks.js';
import type { Class } from '../../api/json.js';
import { metadataOf, methodOf } from '../../api/reflection.js';

interface ValidatorOptions {
  whitelist?: boolean;
  skipMissingProperties?: boolean;
  skipUndefinedProperties?: boolean;
  groups?: string[];
  always?: boolean;
  strictGroups?: boolean;
}

interface ValidationPipe {
  validatorOptions: ValidatorOptions;
  expectedType?: Class;
}

interface Storage {
  getTargetValidationMetadatas(
    type: Class,
    schema: string,
    always: boolean,
    strictGroups: boolean,
    groups?: string[],
  ): { type: string; propertyName: string }[];
}

interface Application {
  config?: { getGlobalPipes?(): unknown[]; getGlobalRequestPipes?(): unknown[] };
}

/** By Nest's `RouteParamtypes`. */
const PARTS: Record<string, InputCheck['in']> = { 3: 'body', 4: 'query' };
/** These neither fill in nor read a property of an object. */
const HARMLESS = /^Parse(?:Int|Float|Bool|UUID|Enum|Date)Pipe$/;
/** These convert only what has a schema. */
const BY_SCHEMA = /^(?:StandardSchema|Zod)ValidationPipe$/;
/** The kinds of class-validator's records that refuse no value by themselves. */
const NO_RULES = ['conditionalValidation', 'whitelistValidation', 'nestedValidation', 'promiseValidation'];

const classOf = (pipe: unknown): Class | undefined =>
  (typeof pipe === 'function' ? pipe : pipe?.constructor) as Class | undefined;

/** A subclass is known too, unless it replaces a method that decides what is taken. */
function asValidationPipe(pipe: unknown): ValidationPipe | undefined {
  // Given as a class, it has no options. A subclass may have any.
  if (typeof pipe === 'function') return pipe.name === 'ValidationPipe' ? { validatorOptions: {} } : undefined;
  const isReplaced = (holder: object): boolean =>
    ['transform', 'validate', 'toValidate'].some((name) => Object.hasOwn(holder, name));
  for (let holder = pipe as object | null; holder; holder = Object.getPrototypeOf(holder) as object | null) {
    if (!isReplaced(holder)) continue;
    const isKnown = holder !== pipe && holder.constructor.name === 'ValidationPipe';
    return isKnown && (pipe as Partial<ValidationPipe>).validatorOptions ? (pipe as ValidationPipe) : undefined;
  }
  return undefined;
}

/** Each pipe gets what the one before it has left. */
function checksUnder(pipes: ValidatorOptions[], storage: Storage): PropertyChecks {
  return (type, property) => {
    const each = pipes.map((options) => {
      const { whitelist, groups, always = false, strictGroups = false } = options;
      const records = storage.getTargetValidationMetadatas(type, '', always, strictGroups, groups);
      const kinds = records.filter(({ propertyName }) => propertyName === property).map((record) => record.type);
      const skips = options.skipMissingProperties === true || options.skipUndefinedProperties === true;
      const rules = kinds.filter((kind) => (skips ? kind === 'isDefined' : !NO_RULES.includes(kind)));
      // With groups, a property whose rules are all in other groups is not checked.
      const isSkipped = rules.length === 0 && (skips || (Boolean(groups?.length) && records.length > 0));
      return {
        missing: isSkipped ? 'skipped' : rules.length > 0 ? 'checked' : 'unruled',
        dropped: whitelist === true && kinds.length === 0,
        nested: kinds.includes('nestedValidation'),
      } as const;
    });
    const has = (missing: string): boolean => each.some((one) => one.missing === missing);
    return {
      missing: has('checked') ? 'checked' : has('skipped') ? 'skipped' : undefined,
      dropped: each.some(({ dropped }) => dropped),
      nested: each.every(({ nested }) => nested),
    };
  };
}

const pipesAround = (owner: Class, method: string): unknown[] =>
  [owner, methodOf(owner, method)].flatMap((target) => metadataOf<unknown[]>('__pipes__', target) ?? []);

const mayConvert = (pipe: unknown): boolean => !asValidationPipe(pipe) && !BY_SCHEMA.test(classOf(pipe)?.name ?? '');

/** The members of a Nest application's `Host` that tell how it validates. */
export function nestPipes(app: object): CheckingHost {
  const { config } = app as Application;
  const made = new Map<string, PropertyChecks>();
  const checksOf = (owner: Class, method: string): InputCheck[] => {
    const storage = (globalThis as { classValidatorMetadataStorage?: Storage }).classValidatorMetadataStorage;
    const globals = config?.getGlobalPipes?.();
    if (!storage?.getTargetValidationMetadatas || !globals || config?.getGlobalRequestPipes?.().length) return [];
    const around = pipesAround(owner, method);
    const types = metadataOf<Class[]>('design:paramtypes', owner.prototype, method) ?? [];
    type Recorded = Record<string, { index: number; data?: unknown; pipes?: unknown[] }>;
    const inputs = Object.entries(metadataOf<Recorded>('__routeArguments__', owner, method) ?? {}).map(
      ([kind, { data, ...rest }]) => ({
        ...rest,
        in: PARTS[kind.split(':')[0]!],
        key: (typeof data === 'string' && data) || undefined,
      }),
    );
    return inputs.flatMap(({ in: part, key, index, pipes = [] }): InputCheck[] => {
      const chain = [...globals, ...around, ...pipes].filter((pipe) => !HARMLESS.test(classOf(pipe)?.name ?? ''));
      const known = chain.map(asValidationPipe).filter((pipe) => pipe !== undefined);
      const [type = types[index], ...others] = new Set(known.map(({ expectedType }) => expectedType ?? types[index]));
      const peers = inputs.filter((other) => other.in === part && other.index !== index);
      const isReadTwice = peers.some((other) => other.key === undefined || other.key === key);
      if (!part || !type || others.length > 0 || known.length < chain.length || isReadTwice) return [];
      const options = known.map(({ validatorOptions }) => validatorOptions);
      const id = JSON.stringify(options);
      if (!made.has(id)) made.set(id, checksUnder(options, storage));
      return [{ in: part, key, type, shared: key ? [] : peers.map((other) => other.key!), properties: made.get(id)! }];
    });
  };
  const convertsInputs = (owner: Class, method: string): boolean =>
    Boolean(config?.getGlobalRequestPipes?.().length) ||
    [...(config?.getGlobalPipes?.() ?? []), ...pipesAround(owner, method)].some(mayConvert);
  return { checksOf, convertsInputs };
}
