import { isRecord, type Issue, type JsonSchema, type Subschema } from '@class2mcp/core/internal';
import type { CompiledSchema } from '../schema/compile.js';
import { flatten, flattenObject } from '../schema/flatten.js';
import { asJson } from '../schema/json-value.js';
import { listOf, propertiesOf, requiredOf } from '../schema/keyword-values.js';
import { aliasOf, renameKeys } from './argument-names.js';
import { repairArguments } from './repair-arguments.js';
import { PROVIDER_RULES } from './rules.js';

type Arguments = Record<string, unknown>;

const holdsNull = (value: unknown): boolean =>
  typeof value === 'object' && (value === null || Object.values(value).some(holdsNull));

/** Takes out each `null` that stands for an optional property left out, reading the schema as strict mode did. */
function nullRemover(compiled: CompiledSchema): (schema: JsonSchema, value: Arguments) => Arguments {
  // The branches of nested unions would otherwise be tried again for each branch above them.
  const done = new Map<unknown, Map<Subschema, unknown>>();

  function fromObject(schema: JsonSchema, value: Arguments): Arguments {
    const properties = propertiesOf(schema);
    const entries = Object.entries(value).flatMap(([key, child]): [string, unknown][] => {
      if (!Object.hasOwn(properties, key)) return [[key, child]];
      const added = child === null && !requiredOf(schema).includes(key) && !compiled.admits(null, properties[key]!);
      return added ? [] : [[key, from(properties[key]!, child)]];
    });
    return Object.fromEntries(entries);
  }

  function fromContainer(source: Subschema, value: object): unknown {
    const { schema } = flatten(compiled, source);
    if (isRecord(value) && schema.properties) return fromObject(flattenObject(compiled, source).schema, value);
    if (Array.isArray(value) && (schema.items || schema.prefixItems)) {
      return value.map((item, i) => from(listOf(schema.prefixItems)[i] ?? (schema.items as Subschema) ?? true, item));
    }
    const candidates = listOf(schema.anyOf ?? schema.oneOf).map((branch) => from(branch, value));
    const fitting = candidates.filter((candidate) => compiled.admits(candidate, source));
    // An open branch admits the nulls of another branch's properties, so the one that explains the most wins.
    return fitting.toSorted((a, b) => JSON.stringify(a).length - JSON.stringify(b).length)[0] ?? value;
  }

  function from(source: Subschema, value: unknown): unknown {
    if (value === null || !holdsNull(value)) return value;
    const known = done.get(value) ?? new Map<Subschema, unknown>();
    done.set(value, known);
    if (!known.has(source)) known.set(source, fromContainer(source, value as object));
    return known.get(source);
  }
  return fromObject;
}

interface Plan {
  root: JsonSchema;
  aliases: Map<string, string>;
}

const plans = new WeakMap<CompiledSchema, Plan>();

function planOf(compiled: CompiledSchema): Plan {
  let plan = plans.get(compiled);
  if (!plan) {
    const root = flattenObject(compiled, compiled.root).schema;
    const refused = Object.keys(propertiesOf(root)).filter((key) => !PROVIDER_RULES.anthropic.argumentName!.test(key));
    plan = { root, aliases: new Map(refused.map((key) => [aliasOf(key), key])) };
    plans.set(compiled, plan);
  }
  return plan;
}

/**
 * Whether a number may have lost digits when its JSON was parsed. A measure such as 6.02e23 has not. Unlike a served
 * class, we refuse 1e18 too: it may have been 1000000000000000001, which a server in another language would tell apart.
 */
const isRounded = (value: number): boolean =>
  Math.abs(value) > Number.MAX_SAFE_INTEGER && (Math.abs(value) < 1e21 || Number(value.toPrecision(15)) !== value);

function pathOfRounded(value: unknown): Issue['path'] | undefined {
  if (typeof value === 'number') return isRounded(value) ? [] : undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  for (const key of Object.keys(value)) {
    const below = pathOfRounded((value as Arguments)[key]);
    if (below) return [Array.isArray(value) ? Number(key) : key, ...below];
  }
  return undefined;
}

interface Checked {
  args: Arguments;
  issues: Issue[];
}

/** Checks the arguments without the nulls that strict mode added. */
function check(compiled: CompiledSchema, root: JsonSchema, named: Arguments): Checked {
  if (!holdsNull(named)) return { args: named, issues: compiled.check(named) };
  const args = nullRemover(compiled)(root, named);
  const issues = compiled.check(args);
  if (issues.length === 0) return { args, issues };
  // A property may take null in one alternative of the root, and be unknown to the one that the model meant.
  const isUnset = (key: string): boolean =>
    args[key] === null && Object.hasOwn(propertiesOf(root), key) && !requiredOf(root).includes(key);
  const bare = Object.fromEntries(Object.entries(args).filter(([key]) => !isUnset(key)));
  return compiled.admits(bare, compiled.root) ? { args: bare, issues: [] } : { args, issues };
}

/** Undoes what a function format did to the arguments, repairs them, and checks them against the tool's own schema. */
export function readArguments(compiled: CompiledSchema, given: unknown): Checked {
  const { json, issue } = asJson(given);
  if (!isRecord(json)) return { args: {}, issues: [issue ?? { path: [], message: 'Must be an object.' }] };
  const { root, aliases } = planOf(compiled);
  const named = aliases.size > 0 ? renameKeys(json, (key) => aliases.get(key) ?? key) : json;
  let checked = check(compiled, root, named);
  const repaired = checked.issues.length > 0 ? repairArguments(compiled, checked.args) : checked.args;
  if (repaired !== checked.args) checked = check(compiled, root, repaired);
  const path = pathOfRounded(checked.args);
  return path ? { args: {}, issues: [{ path, message: 'Is a whole number too large to keep its digits.' }] } : checked;
}
