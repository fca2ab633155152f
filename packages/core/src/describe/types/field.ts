import type { Problem } from '../../api/errors/problem.js';
import type { Field, Shape, TypeTable } from '../../catalog/shape.js';
import { addAnswer, type Answer, type Answers, winner } from '../plugins/chain.js';
import { expectedOf } from './keyword-fit.js';
import { narrow } from './narrow.js';
import { isOptional } from './obstacles.js';
import type { Direction, ValueReading } from './reading.js';

/** Where the complaints about parsers' answers go. */
export interface Complaints {
  problems: Problem[];
  warnings: Problem[];
}

/** These change the shape, and the others are then held against what is left. */
const NARROWING = ['schema.type', 'schema.enum', 'schema.const'];

/** The parsers whose names are the application's own, in its REST requests too. */
const REST_NAMERS = ['class-transformer', 'openapi'];

function withSignature(value: ValueReading, direction: Direction): Answers['fields'] {
  const fields = new Map([...value.answers.fields].map(([key, list]) => [key, list.map((answer) => ({ ...answer }))]));
  addAnswer(fields, 'name', 'signature', value.source.name);
  addAnswer(fields, 'required', 'signature', !isOptional(value));
  if (direction === 'input') addAnswer(fields, 'schema.default', 'signature', value.source.default);
  return fields;
}

function complain(answer: Answer, keyword: string, { source, subject }: ValueReading, complaints: Complaints): void {
  const expected = expectedOf(keyword, answer.value);
  const said = `The parser "${answer.parser}" gives "${source.name}" the ${keyword} ${JSON.stringify(answer.value)}`;
  const place = { location: source.location, subject };
  answer.ignored = expected ? `It must be ${expected}.` : 'It contradicts the type.';
  if (expected) {
    const fix = 'Correct what the parser reads there.';
    complaints.problems.push({
      ...place,
      code: 'invalid-keyword',
      message: `${said}, which must be ${expected}.`,
      fix,
    });
  } else if (answer.parser !== 'signature') {
    const message = `${said}, which contradicts its type, and is ignored.`;
    complaints.warnings.push({ ...place, code: 'contradicts-type', message, fix: 'Change the type, or the rule.' });
  }
}

/** Settles each field of a parameter or property: the first answer that its type allows wins. */
export function resolveField(
  value: ValueReading,
  typed: Shape,
  { direction, types, complaints }: { direction: Direction; types: TypeTable; complaints: Complaints },
): { field: Field; trace: Answers['fields'] } {
  const fields = withSignature(value, direction);
  const keywords: [string, unknown][] = [];
  let shape = typed;
  let validated = false;
  for (const key of new Set([...NARROWING, ...fields.keys()])) {
    if (!key.startsWith('schema.')) continue;
    const keyword = key.slice('schema.'.length);
    for (const answer of fields.get(key) ?? []) {
      const narrowed = expectedOf(keyword, answer.value) ? undefined : narrow(shape, keyword, answer.value, types);
      if (!narrowed) {
        complain(answer, keyword, value, complaints);
        continue;
      }
      // A result is held to its type alone: the application does not check it against its rules for input.
      if (direction === 'input') shape = narrowed.shape;
      keywords.push(...Object.entries(narrowed.keywords));
      validated ||= answer.parser === 'class-validator' && ['format', 'maxLength', 'items'].includes(keyword);
      break;
    }
  }
  const key = value.source.name;
  const name = winner<string>({ fields }, 'name')!;
  const description = winner<string>({ fields }, 'description');
  const restName = value.answers.all.find(({ plugin, said }) => REST_NAMERS.includes(plugin.id) && said.has('name'));
  const sentAs = (restName?.said.get('name') as string | undefined) ?? key;
  const field: Field = {
    name,
    ...(name !== key && { key }),
    ...(name !== sentAs && { sentAs }),
    shape,
    required: winner<boolean>({ fields }, 'required')! && (direction === 'input' || !isOptional(value)),
    ...(description && { description }),
    ...(keywords.length > 0 && { schema: Object.fromEntries(keywords) }),
    ...(validated && { validated }),
  };
  return { field, trace: fields };
}
