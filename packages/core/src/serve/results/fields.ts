// The argument `fields`: checks its paths before the call, and keeps only those of the result.
import type { CallToolResult } from '@modelcontextprotocol/server';
import { didYouMean } from '../../api/errors/nearest.js';
import { isRecord, type JsonSchema } from '../../api/json.js';
import { type AcceptedCall, type Era, InvalidArguments, type ToolOperation } from '../../call/registry.js';
import { jsonBodyOf, withJson } from './json-body.js';
import { ANY_KEY, formsOf, itemsOf, keysOf, propertyOf } from './schema-paths.js';

const MAX_PATHS = 200;
const MAX_PATH_LENGTH = 500;
const MAX_LISTED = 40;
/** The key under which a 2025 client gets a result that is not an object. */
const WRAPPER = 'result';

/** The keys to keep at one level. `true` keeps all that is below. */
type Selection = Map<string, Selection | true>;

/** Models also send a list as JSON text, or as one string with commas. */
function asList(given: unknown): unknown {
  if (typeof given !== 'string') return given;
  try {
    return JSON.parse(given);
  } catch {
    return given.split(',').filter((path) => path.trim());
  }
}

function pathsOf(given: unknown): string[][] {
  const list = asList(given);
  const isPath = (path: unknown): boolean => typeof path === 'string' && path.length <= MAX_PATH_LENGTH;
  if (!Array.isArray(list) || list.length > MAX_PATHS || !list.every(isPath)) {
    throw new InvalidArguments(`fields: must be an array of at most ${MAX_PATHS} dotted paths.`);
  }
  return list.map((path: string) => path.trim().replaceAll('[]', '').replace(/^\./, '').split('.'));
}

/** The fault of a path that the result's type does not have. */
function faultOf(root: JsonSchema, path: string[]): string | undefined {
  let schemas: unknown[] = [root];
  for (const [at, key] of path.entries()) {
    const forms = formsOf(root, schemas, itemsOf);
    schemas = propertyOf(forms, key);
    if (schemas.length > 0) continue;
    const above = path.slice(0, at);
    const known = keysOf(forms).map((each) => [...above, each].join('.'));
    const below = keysOf(forms).flatMap((each) =>
      keysOf(formsOf(root, propertyOf(forms, each), itemsOf)).map((inner) => [...above, each, inner].join('.')),
    );
    // The usual slip is to leave out the list's own name.
    const meant = below.find((each) => each.endsWith(`.${key}`));
    const hint = meant ? `Did you mean "${meant}"? ` : didYouMean([...above, key].join('.'), known);
    const choices = known.length > 0 ? `It has ${known.slice(0, MAX_LISTED).join(', ')}.` : '';
    return `fields: the result has no ${JSON.stringify(path.join('.'))}. ${hint}${choices}`.trim();
  }
  return undefined;
}

function selectionOf(paths: string[][]): Selection {
  const root: Selection = new Map();
  for (const path of paths) {
    let level: Selection | true = root;
    for (const [at, key] of path.entries()) {
      if (level === true) break;
      const next: Selection | true = at === path.length - 1 || (level.get(key) ?? new Map());
      level.set(key, next);
      level = next;
    }
  }
  return root;
}

function pick(value: unknown, selection: Selection | true): unknown {
  if (selection === true) return value;
  if (Array.isArray(value)) return value.map((item) => pick(item, selection));
  if (!isRecord(value)) return value;
  const kept = Object.keys(value).filter((key) => selection.has(key) || selection.has(ANY_KEY));
  return Object.fromEntries(kept.map((key) => [key, pick(value[key], selection.get(key) ?? selection.get(ANY_KEY)!)]));
}

function keepOnly(result: CallToolResult, selection: Selection, mayBeWrapped: boolean): CallToolResult {
  const body = result.isError ? undefined : jsonBodyOf(result);
  if (!body) return result;
  const { value } = body;
  const isWrapped = mayBeWrapped && isRecord(value) && Object.keys(value).join() === WRAPPER;
  const kept = isWrapped ? { [WRAPPER]: pick(value[WRAPPER], selection) } : pick(value, selection);
  return { ...result, ...withJson(body.write(kept), body.hasCopy, body.others) };
}

/** Throws `InvalidArguments`. Gives the step that trims the result, or nothing if all of it is wanted. */
export function planFields(
  tool: ToolOperation,
  schema: JsonSchema,
  given: unknown,
): AcceptedCall<CallToolResult>['finish'] {
  const isObject = schema.type === 'object';
  const hasOwnWrapperKey = keysOf(formsOf(schema, [schema], itemsOf)).includes(WRAPPER);
  const isTyped = !tool.isRoute;
  // A 2025 client's model sees the wrapper, and may name it.
  const unwrap = (path: string[]): string[] =>
    isTyped && !isObject && !hasOwnWrapperKey && path.length > 1 && path[0] === WRAPPER ? path.slice(1) : path;
  const paths = pathsOf(given).map(unwrap);
  const faults = isTyped ? paths.flatMap((path) => faultOf(schema, path) ?? []) : [];
  if (faults.length > 0) throw new InvalidArguments(faults.slice(0, 5).join('\n'));
  if (paths.length === 0) return undefined;
  const selection = selectionOf(paths);
  const mayBeWrapped = (era: Era): boolean => era === 'legacy' && (isTyped ? !isObject : !selection.has(WRAPPER));
  return (result, era) => keepOnly(result, selection, mayBeWrapped(era));
}
