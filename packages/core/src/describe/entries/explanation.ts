import type { Location, Problem } from '../../api/errors/problem.js';
import { argumentsOf, type Entry } from '../../catalog/catalog.js';
import type { Field, ObjectShape, Shape } from '../../catalog/shape.js';
import type { Answer, Answers } from '../plugins/chain.js';
import type { Described } from './entries.js';
import type { Shapes } from '../types/shapes.js';
import type { Skipped } from '../state.js';

/** One field: its value, who gave it, and the answers that lost. `signature` is the code's own last word. */
export interface ExplainedField {
  field: string;
  value?: unknown;
  parser?: string;
  lost: Answer[];
}

/** An argument, or a property at any depth. A type that is used twice is explained where it is first used. */
export interface ExplainedValue {
  /** `lines[].sku` */
  path: string;
  fields: ExplainedField[];
}

export interface ExplainedEntry {
  kind: 'tool' | 'resource' | 'prompt';
  name: string;
  /** `Class.method` */
  method: string;
  location?: Location;
  exposedBy: string;
  /** A sweep or a glob exposes it. */
  swept?: true;
  /** The findings of `check` that the config switches off. */
  ignoreFindings?: string[];
  fields: ExplainedField[];
  arguments: ExplainedValue[];
  result: ExplainedValue[];
  /** Such as an input that its route needs and the tool lacks. */
  warnings?: Pick<Problem, 'code' | 'message' | 'fix'>[];
}

/** What `class2mcp explain --json` prints. */
export interface Explanation {
  /** The order of each chain. */
  parsers: { description: string[]; parameter: string[] };
  entries: ExplainedEntry[];
  skipped: Skipped[];
}

const ORDER = ['name', 'title', 'description', 'required'];

function explainFields(fields: Answers['fields'] = new Map()): ExplainedField[] {
  return [...new Set([...ORDER.filter((field) => fields.has(field)), ...fields.keys()])].map((field) => {
    const answers = fields.get(field)!;
    const won = answers.find((answer) => !answer.ignored);
    return { field, value: won?.value, parser: won?.parser, lost: answers.filter((answer) => answer !== won) };
  });
}

function explainValues(start: (Field | Shape)[], { types, traces }: Shapes): ExplainedValue[] {
  const explained: ExplainedValue[] = [];
  const seen = new Set<number>();
  const stack = start.map((each): [string, Field | Shape | ObjectShape] => ['', each]).toReversed();
  const visit = (path: string, parts: (Field | Shape | ObjectShape | undefined)[]): void => {
    for (const part of parts.toReversed()) if (part) stack.push([path, part]);
  };
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [path, part] = next;
    if (!('kind' in part)) {
      const inner = path ? `${path}.${part.name}` : part.name;
      explained.push({ path: inner, fields: explainFields(traces.get(part)) });
      visit(inner, [part.shape]);
    } else if (part.kind === 'ref' && seen.size < seen.add(part.id).size) visit(path, [types[part.id]]);
    else if (part.kind === 'object') visit(path, [...part.fields, part.rest]);
    else if (part.kind === 'union') visit(path, part.members);
    else if (part.kind === 'map') visit(`${path}.*`, [part.values]);
    else if (part.kind === 'tuple') visit(`${path}[]`, [...part.items, part.rest]);
    else if (part.kind === 'array' || part.kind === 'set') visit(`${path}[]`, [part.items]);
  }
  return explained;
}

export function explainEntry({ entry, selected }: Described, shapes: Shapes, all: Problem[]): ExplainedEntry {
  const warnings = all
    .filter(({ subject }) => subject === selected.label)
    .map(({ code, message, fix }) => ({ code, message, fix }));
  const { kind, name, result } = entry as Exclude<Entry, { kind: 'completion' }>;
  return {
    kind,
    name,
    method: selected.label,
    location: selected.method.location,
    exposedBy: selected.by,
    swept: selected.swept,
    ignoreFindings: selected.configured?.options.ignoreFindings,
    fields: explainFields(selected.answers.fields),
    arguments: explainValues(argumentsOf(entry, shapes.types), shapes),
    result: explainValues([result], shapes),
    ...(warnings.length > 0 && { warnings }),
  };
}
